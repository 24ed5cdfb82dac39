"""Tokens and roles. A cookie is signed with its owner's token, so a new token signs the owner out."""

import hashlib
import hmac
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Literal, get_args

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from itsdangerous import BadData, URLSafeTimedSerializer

from grantha_contracts.events.judgements import Signature
from grantha_runtime.errors import Misconfigured
from grantha_web.problems import Problem

Role = Literal["viewer", "curator", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)
COOKIE, SESSION_SECONDS = "grantha", 14 * 86400
_SHORTEST_TOKEN = 16


@dataclass(frozen=True)
class User:
    name: str
    role: Role
    token: str = field(repr=False)

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def signs(self, reason: str | None = None) -> Signature:
        return Signature(author=self.name, reason=reason or None, decided_at=datetime.now(UTC))

    @property
    def csrf_token(self) -> str:
        return hmac.new(self.token.encode(), b"csrf", "sha256").hexdigest()

    @property
    def sessions(self) -> URLSafeTimedSerializer:
        return URLSafeTimedSerializer(self.token, "session", signer_kwargs={"digest_method": hashlib.sha256})


def users_in(setting: str) -> list[User]:
    users: list[User] = []
    for number, entry in enumerate(filter(str.strip, re.split("[,\n]", setting)), 1):
        name, role, token = (part.strip() for part in [*entry.split(":", 2), "", ""][:3])
        if not name or role not in ROLES or len(token) < _SHORTEST_TOKEN or not token.isascii():
            raise Misconfigured(
                f"Entry {number} of GRANTHA_TOKENS is not name:role:token. The role is {', '.join(ROLES)}, "
                f"and a token is at least {_SHORTEST_TOKEN} ASCII characters: try `openssl rand -hex 24`."
            )
        if bearer_of(users, token):
            raise Misconfigured(f"Entry {number} of GRANTHA_TOKENS has another's token.")
        users.append(User(name, role, token))
    return users


def bearer_of(users: Sequence[User], token: str) -> User | None:
    return next((user for user in users if is_same(user.token, token)), None)


def holder_of(users: Sequence[User], cookie: str) -> User | None:
    for user in users if cookie else ():
        try:
            user.sessions.loads(cookie, max_age=SESSION_SECONDS)
        except BadData:
            continue
        return user
    return None


def is_same(secret: str, given: str) -> bool:
    return hmac.compare_digest(secret.encode(), given.encode(errors="replace"))


def _at_least(role: Role) -> Callable[..., User]:
    # The scheme is only for OpenAPI: the gate has read the token before any body is.
    def user(request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]) -> User:
        found: User = request.state.user
        if not found.may(role):
            raise Problem(403, f"This needs the role {role}, and {found.name} is a {found.role}.")
        return found

    return user


as_viewer = Depends(_at_least("viewer"))
AsViewer = Annotated[User, as_viewer]
AsCurator = Annotated[User, Depends(_at_least("curator"))]
AsAdmin = Annotated[User, Depends(_at_least("admin"))]
