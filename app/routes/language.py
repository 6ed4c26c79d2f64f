"""Choosing the interface's language: by `?lang=`, then by the cookie that this sets, then by the browser."""

from babel import negotiate_locale
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import i18n

_A_YEAR = 365 * 24 * 3600


class ChooseLanguage:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        request = Request(scope)
        asked = request.query_params.get("lang", "")
        accepted = [
            part.split(";")[0].strip() for part in request.headers.get("accept-language", "").split(",")
        ]
        wishes = [asked, request.cookies.get("topoi_language", ""), *accepted]
        chosen = (negotiate_locale(wishes, list(i18n.LANGUAGES), sep="-", aliases={}) or "en").lower()
        i18n.language.set(chosen)

        async def remembering(message: Message) -> None:
            if message["type"] == "http.response.start" and asked == chosen:
                cookie = f"topoi_language={chosen}; Max-Age={_A_YEAR}; Path=/; SameSite=Lax"
                message["headers"] = [*message["headers"], (b"set-cookie", cookie.encode())]
            await send(message)

        return await self.app(scope, receive, remembering)
