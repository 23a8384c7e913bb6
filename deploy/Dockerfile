# From the repository's root:  docker build -f deploy/Dockerfile -t sewir .
FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/sewir && /opt/sewir/bin/pip install --no-cache-dir "/source[postgres]"

FROM python:3.12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-amh fonts-sil-abyssinica fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin sewir \
    && install -d -o sewir -g sewir -m 700 /var/lib/sewir
COPY --from=build /opt/sewir /opt/sewir
# The server does not start on this address until there is a key.
ENV PATH=/opt/sewir/bin:$PATH SEWIR_HOST=0.0.0.0 SEWIR_DATA=/var/lib/sewir
USER 10001
VOLUME /var/lib/sewir
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client, sys; from sewir.api.settings import ServiceSettings; c = http.client.HTTPConnection('127.0.0.1', ServiceSettings.from_environment().port); c.request('GET', '/ready'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["sewir"]
CMD ["serve"]
