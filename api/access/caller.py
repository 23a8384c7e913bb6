"""Who is asking."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

IN_SCOPE = "sewir.caller"


@dataclass(frozen=True)
class Caller:
    id: str
    """Owns jobs and reviews. No other key ever gets it, even one of the same name."""
    name: str


LOCAL = Caller("local", "(local)")
"""Anyone on this machine, while no key is set up."""
SHARED_KEY = Caller("shared", "(SEWIR_API_KEY)")


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope[IN_SCOPE]
    return caller


CallerDep = Annotated[Caller, Depends(_caller)]
