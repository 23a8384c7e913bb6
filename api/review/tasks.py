"""The tasks that open a review's file. They run in a child process."""

import io

from PIL import Image

from sewir import InputError
from sewir.api.jobs.tasks import INPUT, TaskContext, store_release, task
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
def read(context: TaskContext) -> None:
    """Read the file, and store its draft with an empty history."""
    options = FileOptions.model_validate_json(context.read(OPTIONS))
    given = options.known or (), options.keep or (), options.subject, options.only or ()
    draft = read_draft(context.anonymizer(options), context.read(INPUT), options.name, *given)
    context.write(DRAFT, draft.dump())
    context.write(HISTORY, History().dump())


@task(DRAW)
def draw(context: TaskContext) -> None:
    """Draw a page. The picture is stored behind the digest of what it shows, which is empty for the original."""
    (review, _), page, digest = _review(context), context.arguments["page"], context.arguments["digest"]
    picture = review.picture(context.read(INPUT), page - 1, original=not digest)
    if digest and digest != page_digest(review, page - 1):
        raise InputError(CHANGED)
    picture.thumbnail((_WIDTH, 4 * _WIDTH), Image.Resampling.BOX)
    picture.save(stream := io.BytesIO(), "JPEG", quality=85)
    context.write(picture_name(page, digest), f"{digest} ".encode() + stream.getvalue())


@task(RELEASE)
def release(context: TaskContext) -> None:
    """Release the file with its corrections, unless they differ from those that the reviewer saw."""
    (review, options), memory = _review(context), MemoryTarget()
    if review.digest != context.arguments["digest"]:
        raise InputError(CHANGED)
    released = review.release(context.read(INPUT), memory)
    store_release(context, review.anonymizer, released, memory, options, "review.released", is_pasted=not options.name)
    context.write(RELEASED, f"{context.arguments['revision']} {review.digest}".encode())


def picture_name(page: int, digest: str) -> str:
    """Return the name of the blob that holds a page's picture."""
    return f"{'result' if digest else 'original'}-{page}"


def _review(context: TaskContext) -> tuple[Review, FileOptions]:
    options = FileOptions.model_validate_json(context.read(OPTIONS))
    draft, history = ReviewDraft.load(context.read(DRAFT)), History.load(context.read(HISTORY))
    return Review(context.anonymizer(options), draft, history), options
