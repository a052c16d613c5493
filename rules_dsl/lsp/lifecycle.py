"""The protocol's rules for starting and ending, where pygls leaves a request unanswered."""

from enum import Enum, auto
from typing import Any

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcServerNotInitialized,
)
from pygls.protocol import LanguageServerProtocol


class Stage(Enum):
    STARTING = auto()
    SERVING = auto()
    SHUT_DOWN = auto()


class Lifecycle(LanguageServerProtocol):
    """Out of turn, a request gets an error and a notification other than `exit` is dropped."""

    stage = Stage.STARTING

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcInvalidParams as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], None, error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        is_response = method is None
        if not is_response and method != types.EXIT and (error := self._out_of_turn(method)):
            if hasattr(message, "id"):
                self._send_response(message.id, None, error.to_response_error())
            return
        if method == types.INITIALIZE:
            self.stage = Stage.SERVING
        elif method == types.SHUTDOWN:
            self.stage = Stage.SHUT_DOWN
        super().handle_message(message)

    def _out_of_turn(self, method: str | None) -> JsonRpcException | None:
        match self.stage:
            case Stage.STARTING if method != types.INITIALIZE:
                return JsonRpcServerNotInitialized("Send `initialize` first.")
            case Stage.SERVING if method == types.INITIALIZE:
                return JsonRpcInvalidRequest("`initialize` may be sent only once.")
            case Stage.SHUT_DOWN:
                return JsonRpcInvalidRequest("The server has shut down. Send `exit`.")
            case Stage.STARTING | Stage.SERVING:
                return None
