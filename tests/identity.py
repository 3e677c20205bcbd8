"""An OpenID Connect provider on loopback, which lets anybody in until it is told to refuse."""

import base64
import json
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, unquote_plus, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey
from serving import QuietHandler, serving

CLIENT = "from your provider"


class ProviderHandler(QuietHandler):
    def do_GET(self):
        server, asked = self.server, urlsplit(self.path)
        if asked.path == "/authorize":
            query = dict(parse_qsl(asked.query))
            # The code carries the nonce to the request for a token.
            outcome = {"error": "access_denied"} if server.refuses else {"code": query["nonce"]}
            back = f"{query['redirect_uri']}?{urlencode(outcome | {'state': query['state']})}"
            self.answer(302, {"Location": back})
        elif asked.path == "/keys":
            self.send_json({"keys": [server.key.as_dict(private=False)]})
        else:
            routes = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
            self.send_json(
                {"issuer": server.url} | {name: server.url + path for name, path in routes.items()}
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        credentials = base64.b64decode(self.headers["Authorization"].removeprefix("Basic ")).decode()
        if unquote_plus(credentials) != f"{CLIENT}:{CLIENT}":
            return self.answer(401)
        now, key = int(time.time()), self.server.key
        claims = {"iss": self.server.url, "sub": "visitor", "aud": CLIENT, "nonce": form["code"]}
        token = jwt.encode({"alg": "RS256", "kid": key.kid}, claims | {"iat": now, "exp": now + 600}, key)
        self.send_json({"access_token": "none", "token_type": "Bearer", "id_token": token})

    def send_json(self, value):
        self.answer(200, {"Content-Type": "application/json"}, json.dumps(value).encode())


@contextmanager
def provider():
    with serving(ProviderHandler) as server:
        server.key, server.refuses = RSAKey.generate_key(2048, auto_kid=True), False
        yield server
