"""Answers an editor's requests."""

from __future__ import annotations

import asyncio
import sys
from importlib.metadata import version
from pathlib import Path

from attrs import evolve
from lsprotocol import types as t
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from ruleboard.dsl import files
from ruleboard.dsl.errors import Diagnostic, GameFileError, Source, printable
from ruleboard.dsl.format import formatted
from ruleboard.interpreter.assist import names
from ruleboard.interpreter.assist.completion import Kind, completions
from ruleboard.interpreter.assist.explaining import explain
from ruleboard.interpreter.check.faults import Options, Survey
from ruleboard.interpreter.editor.document import Document

_PAUSE = 0.15
"""Seconds without a keystroke before the file is read."""
_BREATH = 0.001
_KINDS: dict[Kind, t.CompletionItemKind] = {
    "file": t.CompletionItemKind.Module,
    "rule": t.CompletionItemKind.Event,
    "action": t.CompletionItemKind.Method,
    "keyword": t.CompletionItemKind.Keyword,
    "borrowed": t.CompletionItemKind.Reference,
    "choice": t.CompletionItemKind.Variable,
    "function": t.CompletionItemKind.Function,
    "name": t.CompletionItemKind.Constant,
}
_SEVERITY = {
    "error": t.DiagnosticSeverity.Error,
    "warning": t.DiagnosticSeverity.Warning,
    "note": t.DiagnosticSeverity.Information,
}


class Server(LanguageServer):
    def __init__(self) -> None:
        # pygls applies partial changes to lines that it also splits at form feeds and the like.
        super().__init__("ruleboard", version("ruleboard"), t.TextDocumentSyncKind.Full)
        self.was_shut_down = False
        self.documents: dict[str, Document] = {}
        self.reviews: dict[str, asyncio.Task[None]] = {}

    def refresh(self, uri: str) -> None:
        """Takes the editor's text afresh, and starts on its diagnostics in place of any earlier."""
        self.forget(uri)
        held, path = self.workspace.get_text_document(uri), to_fs_path(uri)
        codec = self.workspace.position_codec
        self.documents[uri] = document = Document(held.source, Path(path) if path else None, codec)
        self.reviews[uri] = asyncio.create_task(self._review(uri, document, held.version))

    def forget(self, uri: str) -> None:
        self.documents.pop(uri, None)
        if review := self.reviews.pop(uri, None):
            review.cancel()

    async def _review(self, uri: str, document: Document, version: int | None) -> None:
        """The file's own faults go out first, and those of examples and options as they come."""

        def publish(found: list[Diagnostic]) -> None:
            listed = [_diagnostic(document, one) for one in found]
            self.text_document_publish_diagnostics(t.PublishDiagnosticsParams(uri, listed, version))

        await asyncio.sleep(_PAUSE)
        if isinstance(document.reading, tuple):
            publish(list(document.reading))
            return
        survey, sent = Survey(document.reading), None
        for _ in survey.steps():
            if len(survey.faults) != sent:
                sent = len(survey.faults)
                publish([_with_options(f.diagnostic, f.options) for f in survey.faults])
            await asyncio.sleep(_BREATH)


def _with_options(found: Diagnostic, options: Options) -> Diagnostic:
    said = "".join(f"with {name} = {value}, " for name, value in options.items())
    return evolve(found, message=said + found.message)


def _diagnostic(document: Document, found: Diagnostic) -> t.Diagnostic:
    """A fault in another file is shown on the first line."""
    message, span = f"{found.message}: {found.hint}".removesuffix(": "), found.span
    where = t.Range(t.Position(0, 0), t.Position(1, 0))
    if span and document.owns(span):
        where = document.range(span)
    elif span:
        message = f"in {span}: {message}"
    severity = _SEVERITY[found.severity]
    return t.Diagnostic(where, printable(message), severity, found.code, source="ruleboard")


def _changed(ls: Server, params: t.DidOpenTextDocumentParams) -> None:
    ls.refresh(params.text_document.uri)


def _saved(ls: Server, params: t.DidSaveTextDocumentParams) -> None:
    """Any other open file may extend the one that was saved."""
    for uri in list(ls.documents):
        ls.refresh(uri)


def _closed(ls: Server, params: t.DidCloseTextDocumentParams) -> None:
    ls.forget(params.text_document.uri)
    ls.text_document_publish_diagnostics(t.PublishDiagnosticsParams(params.text_document.uri, []))


def _complete(ls: Server, params: t.CompletionParams) -> list[t.CompletionItem]:
    if (document := ls.documents.get(params.text_document.uri)) is None:
        return []
    line, column = document.place(params.position)
    offers = completions(document.book, document.lines[line - 1][: column - 1])
    return [
        t.CompletionItem(w, kind=_KINDS[kind], detail=about or None) for w, kind, about in offers
    ]


def _hover(ls: Server, params: t.HoverParams) -> t.Hover | None:
    """Always plain text, so that nothing in a file can become a link or a picture."""
    document = ls.documents.get(params.text_document.uri)
    if document is None or (book := document.book) is None:
        return None
    if (found := explain(book, document.place(params.position))) is None:
        return None
    words, span = found
    return t.Hover(t.MarkupContent(t.MarkupKind.PlainText, words), document.range(span))


def _definition(ls: Server, params: t.DefinitionParams) -> t.Location | None:
    document = ls.documents.get(params.text_document.uri)
    if document is None or (book := document.book) is None:
        return None
    target = names.resolve(book, names.nesting(book, document.place(params.position)))
    if target is None:
        return None
    if document.owns(target.span):
        return t.Location(params.text_document.uri, document.range(target.span))
    path = _path(target.span.source)
    there = Document(target.span.source.text, path, ls.workspace.position_codec)
    return t.Location(path.as_uri(), there.range(target.span)) if path else None


def _path(source: Source) -> Path | None:
    """Files on the disk are known by their whole paths, and bundled ones by their names."""
    path = Path(source.name)
    if path.is_absolute():
        return path
    return files.libraries().get(path.stem) if path.parent.name else files.bundled_path(path.stem)


def _format(ls: Server, params: t.DocumentFormattingParams) -> list[t.TextEdit] | None:
    if (document := ls.documents.get(params.text_document.uri)) is None:
        return None
    try:
        text = formatted(document.text)
    except GameFileError:
        return None
    return [] if text == document.text else [t.TextEdit(document.whole, text)]


def _shut_down(ls: Server, params: None) -> None:
    ls.was_shut_down = True


def serve() -> int:
    """Gives the exit status, which the protocol makes 1 unless the editor said shutdown first."""
    server = Server()
    server.feature(t.SHUTDOWN)(_shut_down)
    server.feature(t.TEXT_DOCUMENT_DID_OPEN)(_changed)
    server.feature(t.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(t.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(t.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(t.TEXT_DOCUMENT_COMPLETION)(_complete)
    server.feature(t.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(t.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(t.TEXT_DOCUMENT_FORMATTING)(_format)
    # pygls closes the stream when the editor says exit, so it is given one of its own.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
    return 0 if server.was_shut_down else 1
