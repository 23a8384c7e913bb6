"""sewir restore"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import tell
from sewir.cli.options import STDIN, PacksOption, name_of, stream_of
from sewir.documents.release.releaser import Releaser
from sewir.documents.release.restore import restore_stream
from sewir.files import refuse_overwriting
from sewir.policy.policy import Policy
from sewir.vault.matching import ALSO_REAL, IN_ANOTHER_NAME, SHORT
from sewir.vault.restore import Restorer
from sewir.vault.vault import Vault


def restore(
    source: Annotated[
        Path, typer.Argument(metavar="[INPUT | -]", help="An output or an answer to one, or - for standard input.")
    ] = STDIN,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", help="A file. Without it, the text is printed.")
    ] = None,
    vault: Annotated[
        Path | None, typer.Option(metavar="FILE", help="From `sewir anonymize --vault`. The style encrypt needs none.")
    ] = None,
    policy: Annotated[str, typer.Option(help="The policy, if it has words of its own.")] = "default",
    packs: PacksOption = None,
) -> None:
    """Put the originals back. The key is read from SEWIR_KEY."""
    anonymizer = Anonymizer(Policy.load(policy).model_copy(update={"k": None}), packs=packs or ())
    target = None if output == STDIN else output
    refuse_overwriting([0 if source == STDIN else source, *filter(None, [vault])], filter(None, [target]))
    with stream_of(source) as (stream, file_name):
        pipeline = anonymizer.pipeline
        stages = Restorer(pipeline.key, pipeline.router, pipeline.placeholder), Releaser(pipeline)
        restored = restore_stream(*stages, stream, file_name, name_of(source), Vault(vault) if vault else None)
        if target:
            restored.write(target)
        else:
            sys.stdout.buffer.write(restored.text().encode(errors="replace"))
            sys.stdout.buffer.flush()
    restoration = restored.undoing.restoration
    for one in restoration.unmatched:
        may_be_real = one.reason in (ALSO_REAL, IN_ANOTHER_NAME, SHORT)
        what = "a value" if may_be_real else one.text
        tell(name_of(source), restored.layout.place_at(one.start), f"{what} was left as it is ({one.reason})")
    manner = "exactly" if restoration.exact else f"by matching, {len(restoration.unmatched)} left"
    tell(target or name_of(source), "", f"{restoration.restored} restored {manner}")
