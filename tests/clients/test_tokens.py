"""Tokens that PyJWT makes, at the sample app's `/mcp`."""

import json
import time
from pathlib import Path

import httpx2
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from calls import answer, client_of
from notes import OLDER, SECRET, Site, claims, running, signed

GOOD = claims("operator")
BAD_TOKENS = {
    "expired": signed({**GOOD, "exp": int(time.time()) - 1}),
    "never expiring": signed({"aud": "notes", "scope": "operator"}),
    "for another audience": signed({**GOOD, "aud": "mail"}),
    "unsigned": jwt.encode(GOOD, "", "none"),
    "signed with HS512": signed(GOOD, "HS512"),
    "signed with EdDSA": jwt.encode(
        GOOD, jwt.Key.load(Ed25519PrivateKey.generate(), "EdDSA"), "EdDSA"
    ),
    "signed with another secret": signed(GOOD, secret=SECRET[::-1]),
}


def handshake_status(url: str, bearer: str) -> int:
    client = {"name": "tests", "version": "1"}
    params = {"protocolVersion": OLDER, "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}
    headers = {"Authorization": f"Bearer {bearer}", "Accept": "application/json, text/event-stream"}
    return httpx2.post(url, json=request, headers=headers, trust_env=False).status_code


@pytest.mark.anyio
async def test_a_token_gets_the_grant_in_its_scope(folder: Path) -> None:
    with running(folder) as url:
        async with client_of(Site(url, signed(claims("read read_protected")))) as client:
            grant = json.loads(await answer(client, "agent_grant"))["grant"]
            assert grant == ["read", "read_protected"]
            assert "9876" in await answer(client, "ui_get", target="id=billing.card")


@pytest.mark.parametrize("flaw", BAD_TOKENS)
def test_a_token_with_one_flaw_is_refused(folder: Path, flaw: str) -> None:
    with running(folder) as url:
        assert handshake_status(url, signed(GOOD)) == 200
        assert handshake_status(url, BAD_TOKENS[flaw]) == 401
