"""All that opens a review's file. It runs in a child process."""

import io

from PIL import Image

from sewir import InputError
from sewir.api.jobs.tasks import INPUT, TaskContext, keep_release, task
from sewir.api.schemas import FileOptions
from sewir.documents.release.targets import MemoryTarget
from sewir.review.corrections import History
from sewir.review.draft import ReviewDraft, read_draft
from sewir.review.preview import page_digest
from sewir.review.review import Review

READ, DRAW, RELEASE = "review.read", "review.draw", "review.release"
OPTIONS, DRAFT, HISTORY, RELEASED = "options", "draft", "history", "released"
CHANGED = "the review has changed since it was shown: load it again"
_WIDTH = 1300  # pixels


@task(READ)
def read(work: TaskContext) -> None:
    options = FileOptions.model_validate_json(_stored(work, OPTIONS))
    given = options.known or (), options.keep or (), options.subject
    draft = read_draft(work.anonymizer(options, options.style), _stored(work, INPUT), options.name, *given)
    work.write(DRAFT, draft.dump())
    work.write(HISTORY, History().dump())


@task(DRAW)
def draw(work: TaskContext) -> None:
    """The picture is stored behind the digest of what it shows, which is empty for the original."""
    (review, _), page, digest = _review(work), work.arguments["page"], work.arguments["digest"]
    picture = review.picture(_stored(work, INPUT), page - 1, as_it_came=not digest)
    if digest and digest != page_digest(review, page - 1):
        raise InputError(CHANGED)
    picture.thumbnail((_WIDTH, 4 * _WIDTH), Image.Resampling.BOX)
    picture.save(stream := io.BytesIO(), "JPEG", quality=85)
    work.write(picture_name(page, digest), f"{digest} ".encode() + stream.getvalue())


@task(RELEASE)
def release(work: TaskContext) -> None:
    (review, options), memory = _review(work), MemoryTarget()
    if review.digest != work.arguments["digest"]:
        raise InputError(CHANGED)
    released = review.release(_stored(work, INPUT), memory)
    keep_release(work, review.anonymizer, released, memory, options, "review.released", is_pasted=not options.name)
    work.write(RELEASED, f"{work.arguments['revision']} {review.digest}".encode())


def picture_name(page: int, digest: str) -> str:
    return f"{'result' if digest else 'original'}-{page}"


def _review(work: TaskContext) -> tuple[Review, FileOptions]:
    options = FileOptions.model_validate_json(_stored(work, OPTIONS))
    draft, history = ReviewDraft.load(_stored(work, DRAFT)), History.load(_stored(work, HISTORY))
    return Review(work.anonymizer(options, options.style), draft, history), options


def _stored(work: TaskContext, name: str) -> bytes:
    if (data := work.read(name)) is None:
        raise InputError("the stored file is gone: send it again")
    return data
