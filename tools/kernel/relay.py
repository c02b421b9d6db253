"""Pass messages between Jupyter and GoNB, but hand GoNB one cell at a time.

GoNB runs every cell that it has received. The others wait here, where a failure or the stop
button can cancel them. The messages are those of jupyter_client's "Messaging in Jupyter".
"""

import re
from collections import deque
from dataclasses import dataclass
from typing import Any, Self

import zmq
from jupyter_client.session import Session

from cursor import keep_cursor
from gonb import GoNB, Interruption

# In milliseconds.
TICK = 50  # between looks at GoNB while it starts, or while a cell is being stopped
IDLE_TICK = 1000  # between looks at whether GoNB and Jupyter still live
STRAGGLERS = 100  # for the rest of Run All to arrive, if its first cell fails at once
FAREWELL = 500  # for the last replies to leave

# How GoNB reports the end of a program. If that fails the cell, an error says it again.
EXIT_STATUS = re.compile(r"(exit status \d+|signal: [a-z ]+)\n")
INTERRUPTED = {"ename": "Interrupted", "evalue": "", "traceback": ["Interrupted"]}

Socket = zmq.Socket[bytes]


@dataclass
class Message:
    frames: list[bytes]  # as they came, signed
    route: list[bytes]
    fields: dict[str, Any]

    @property
    def kind(self) -> str:
        return str(self.fields["msg_type"])

    @property
    def content(self) -> dict[str, Any]:
        return dict(self.fields["content"])

    def answers(self, request: "Message | None") -> bool:
        parent = self.fields["parent_header"].get("msg_id")
        return request is not None and parent == request.fields["msg_id"]


def address(connection: dict[str, Any], channel: str) -> str:
    separator = ":" if connection["transport"] == "tcp" else "-"
    port = connection[f"{channel}_port"]
    return f"{connection['transport']}://{connection['ip']}{separator}{port}"


class Relay:
    def __init__(self, connection: dict[str, Any], gonb: GoNB) -> None:
        self.gonb = gonb
        self.session = Session(key=connection["key"].encode())
        self.is_open = True
        self.waiting: deque[Message] = deque()
        self.running: Message | None = None
        self.stopped: Message | None = None  # the last cell on which Stop was pressed
        self.interruption: Interruption | None = None
        self.exit_status: Message | None = None  # held back, in case an error repeats it

        self.context = zmq.Context()
        # No limit on queues: a client that missed a cell's last status would wait for ever.
        self.context.sndhwm = self.context.rcvhwm = 0
        self.context.reconnect_ivl = TICK
        self.shell = self.listen(zmq.ROUTER, address(connection, "shell"))
        self.control = self.listen(zmq.ROUTER, address(connection, "control"))
        self.stdin = self.listen(zmq.ROUTER, address(connection, "stdin"))
        self.iopub = self.listen(zmq.PUB, address(connection, "iopub"))
        heartbeat = self.listen(zmq.ROUTER, address(connection, "hb"))
        # GoNB sends a prompt for input to the name from which the cell came.
        self.gonb_shell = self.dial(zmq.DEALER, "shell", b"cells")
        self.gonb_stdin = self.dial(zmq.DEALER, "stdin", b"cells")
        self.gonb_control = self.dial(zmq.DEALER, "shell", b"control")  # it replies only there
        self.gonb_iopub = self.dial(zmq.SUB, "iopub", b"output")
        self.gonb_iopub.subscribe(b"")

        # In order of precedence: a reply is dealt with before the status that follows it.
        self.handlers = {
            self.gonb_shell: self.on_reply,
            self.gonb_iopub: self.on_output,
            self.shell: self.on_request,
            self.control: self.on_control,
        }
        self.untouched = {
            self.stdin: self.gonb_stdin,
            self.gonb_stdin: self.stdin,
            self.gonb_control: self.control,
            heartbeat: heartbeat,
        }
        self.poller = zmq.Poller()
        for socket in [*self.handlers, *self.untouched]:
            self.poller.register(socket, zmq.POLLIN)

    def listen(self, kind: zmq.SocketType, where: str) -> Socket:
        socket: Socket = self.context.socket(kind)
        if kind == zmq.ROUTER:
            socket.router_handover = True  # a client that reconnects keeps its name
        socket.bind(where)
        return socket

    def dial(self, kind: zmq.SocketType, channel: str, name: bytes) -> Socket:
        socket: Socket = self.context.socket(kind)
        socket.identity = name
        socket.connect(address(self.gonb.connection, channel))
        return socket

    def __enter__(self) -> Self:
        while not self.gonb_iopub.poll(TICK):
            self.gonb.require_alive()
            self.session.send(self.gonb_shell, "kernel_info_request", {})
        self.command(self.gonb.workspace.create())
        return self

    def __exit__(self, *_: object) -> None:
        self.context.destroy(linger=FAREWELL)

    def step(self) -> None:
        """Wait a moment for messages, and deal with those that came."""
        self.gonb.require_alive()
        ready = dict(self.poller.poll(TICK if self.interruption else IDLE_TICK))
        for socket in ready.keys() & self.untouched.keys():
            self.untouched[socket].send_multipart(socket.recv_multipart())
        for socket, handle in self.handlers.items():
            if message := self.receive(socket):
                handle(message)
        if self.interruption:
            self.interruption.press()

    def receive(self, socket: Socket) -> Message | None:
        """Return the next message, if one is there that is signed and is not for the relay."""
        try:
            frames = socket.recv_multipart(zmq.NOBLOCK)
            route, rest = self.session.feed_identities(frames)
            fields = self.session.deserialize(rest)
        except (zmq.Again, TypeError, ValueError):
            return None
        is_own = fields["parent_header"].get("session") == self.session.session
        return None if is_own else Message(frames, route, fields)

    def on_request(self, request: Message) -> None:
        match request.kind:
            case "execute_request":
                self.waiting.append(request)
                self.run_next()
            case "complete_request" | "inspect_request":
                self.command(self.gonb.workspace.prepare_gopls())
                code = keep_cursor(request.content["code"], request.content["cursor_pos"])
                self.reword(self.gonb_shell, request, code=code)
            case "history_request" if not self.running:
                # GoNB ignores this, and JupyterLab then calls a new kernel's state "Unknown".
                self.answer(request, status="ok", history=[])
            case _:
                self.gonb_shell.send_multipart(request.frames)

    def on_control(self, request: Message) -> None:
        match request.kind:
            case "interrupt_request":
                self.stop_cell()
                self.reply(self.control, request, status="ok")
            case "shutdown_request":
                self.is_open = False
                self.reply(self.control, request, status="ok", **request.content)
            case _:
                self.gonb_control.send_multipart(request.frames)

    def on_reply(self, reply: Message) -> None:
        cell = self.running
        if cell is None or not reply.answers(cell):
            self.shell.send_multipart(reply.frames)
            return
        failed = reply.content["status"] == "error"
        cancels = self.stopped is cell or (failed and stops_on_error(cell))
        while cancels and self.shell.poll(STRAGGLERS):
            if request := self.receive(self.shell):
                self.on_request(request)
        self.pass_on(self.shell, reply)
        self.running = self.interruption = None
        while cancels and self.waiting:
            self.answer(self.waiting.popleft(), status="aborted")
        self.run_next()

    def on_output(self, output: Message) -> None:
        if self.exit_status and output.kind != "error":
            self.pass_on(self.iopub, self.exit_status)
        is_stderr = output.kind == "stream" and output.content["name"] == "stderr"
        if is_stderr and EXIT_STATUS.fullmatch(output.content["text"]):
            self.exit_status = output
        else:
            self.exit_status = None
            self.pass_on(self.iopub, output)

    def pass_on(self, socket: Socket, message: Message) -> None:
        """Send Jupyter a message from GoNB, whose error for a stopped compiler would be blank."""
        if "traceback" in message.content and message.answers(self.stopped):
            self.reword(socket, message, **INTERRUPTED)
        else:
            socket.send_multipart(message.frames)

    def reword(self, socket: Socket, message: Message, **changes: object) -> None:
        fields = message.fields | {"content": message.content | changes}
        self.session.send(socket, fields, ident=message.route)

    def run_next(self) -> None:
        if self.waiting and not self.running:
            self.running = self.waiting.popleft()
            self.gonb_shell.send_multipart(self.running.frames)

    def stop_cell(self) -> None:
        if self.running:
            self.stopped, self.interruption = self.running, Interruption(self.gonb)

    def answer(self, request: Message, **content: object) -> None:
        """Deal with a request in GoNB's place."""
        self.session.send(self.iopub, "status", {"execution_state": "busy"}, request.fields)
        self.reply(self.shell, request, **content)
        self.session.send(self.iopub, "status", {"execution_state": "idle"}, request.fields)

    def reply(self, socket: Socket, request: Message, **content: object) -> None:
        kind = request.kind.replace("_request", "_reply")
        self.session.send(socket, kind, content, request.fields, request.route)

    def command(self, code: str) -> None:
        """Give GoNB commands of the relay's own, which the notebook neither shows nor counts."""
        content = {"code": code, "silent": True, "store_history": False}
        self.session.send(self.gonb_shell, "execute_request", content)


def stops_on_error(cell: Message) -> bool:
    return bool(cell.content.get("stop_on_error", True) and not cell.content.get("silent"))
