"""The command `sewir restore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sewir.anonymizer import Anonymizer
from sewir.cli.messages import print_about
from sewir.cli.options import STDIN, PacksOption, open_input
from sewir.documents.release.plain_text import as_utf8
from sewir.documents.release.restore import restore_file
from sewir.files import refuse_overwriting
from sewir.policy.policy import Policy
from sewir.vault.matching import ALSO_REAL, IN_ANOTHER_NAME, SHORT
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
    with open_input(source) as opened:
        file = restore_file(anonymizer.pipeline, opened, Vault(vault) if vault else None)
        if target:
            file.write(target)
        else:
            sys.stdout.buffer.write(as_utf8(file.text()))
            sys.stdout.buffer.flush()
    restoration = file.restored.restoration
    for left in restoration.unmatched:
        may_be_real = left.reason in (ALSO_REAL, IN_ANOTHER_NAME, SHORT)
        what = "a value" if may_be_real else left.text
        print_about(opened.label, file.layout.place_at(left.start), f"{what} was left as it is ({left.reason})")
    manner = "exactly" if restoration.exact else f"by matching, {len(restoration.unmatched)} left"
    print_about(target or opened.label, "", f"{restoration.restored} restored {manner}")
