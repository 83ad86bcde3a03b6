"""A game's file together with everything that it extends and uses."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath
from typing import TypeVar

import attrs
from attrs import field, frozen

from ruleboard.dsl import files as disk
from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Diagnostic, GameFileError, RuleboardError, Source, fault, suggest
from ruleboard.dsl.merge import Declarations, key_of
from ruleboard.dsl.parse import parse

LANGUAGE_VERSION = 1
PRELUDE = "prelude"
T = TypeVar("T")


@frozen(eq=False)
class Rulebook:
    """Reading never stops at a faulty declaration: `faults` keeps the errors for `lower`."""

    name: str
    text: str = field(repr=False)
    bundled: str | None
    files: Mapping[str, str] = field(repr=False)
    """The texts that it needs and that are not bundled, by path from its own folder."""
    declarations: tuple[s.Declaration, ...] = field(repr=False)
    """In running order, parents' first, after every `use`, `drop` and `replace`. Each rule has a
    name: `r1`, `r2` and so on where the author gave none."""
    libraries: Mapping[Source, Mapping[str, s.Def]] = field(repr=False)
    """For each library, the definitions that its own text can see."""
    prelude: Mapping[str, s.Def] = field(repr=False)
    parent: Rulebook | None = field(repr=False)
    warnings: tuple[Diagnostic, ...] = ()
    faults: tuple[Diagnostic, ...] = ()
    spoilt: frozenset[str] = frozenset()
    """Names that a faulty declaration may have declared, so that their use is no further error."""
    edition: int | None = None
    """The earlier edition that its bundled games come from, or None for today's."""
    sayings: tuple[s.Say, ...] = field(default=(), repr=False)
    """Its own `say` lines. They stand apart, so that nothing that reads the rules meets them."""

    @property
    def source(self) -> Source:
        return Source(self.name, self.text)

    @property
    def ancestry(self) -> tuple[Rulebook, ...]:
        """Itself, then its parent, and so on."""
        return (self, *(self.parent.ancestry if self.parent else ()))

    @cached_property
    def actions(self) -> dict[str, s.Action]:
        """Those that a `may` defines on the spot too."""
        found = (d.defines if isinstance(d, s.Rule) else d for d in self.declarations)
        return {action.name.key: action for action in found if isinstance(action, s.Action)}

    @cached_property
    def rules(self) -> dict[str, s.Rule]:
        return {d.name.key: d for d in self.declarations if isinstance(d, s.Rule) and d.name}

    @property
    def examples(self) -> tuple[s.Example, ...]:
        """Its own only, since a parent's need not hold in a variant."""
        return tuple(d for d in parse(self.source).declarations if isinstance(d, s.Example))


def open_rulebook(game: str | os.PathLike[str], edition: int | None = None) -> Rulebook:
    """Reads a bundled game by name, or else a file and the files that it refers to."""
    if isinstance(game, str) and (bundled := disk.bundled_path(game, edition)):
        reader = _Reader(lambda key: None, "", edition=edition)
        return reader.root(_bundled(bundled), None, bundled.stem)
    path = Path(game)
    if not os.path.exists(path) and os.path.isfile(f"{path}.game"):
        path = Path(f"{path}.game")
    if not os.path.exists(path):
        hint = disk.saved_as_text(path) or suggest(path.stem, disk.bundled_games())
        hint = hint or "'ruleboard list' shows the bundled ones"
        raise fault(f"there is no bundled game or file called '{game}'", hint=hint, code="file")
    text, warnings = disk.read_text(path)
    return rulebook_at(path, text, warnings)


def rulebook_at(path: Path, text: str, warnings: tuple[Diagnostic, ...] = ()) -> Rulebook:
    """Reads `text` as if it were the file at `path`: what it refers to comes from the disk."""

    def fetch(key: str) -> str | None:
        if not os.path.isfile(path.parent / key):
            return None
        found, noted = disk.read_text(path.parent / key)
        reader.warnings += noted
        return found

    reader = _Reader(fetch, str(path.parent), list(warnings))
    return reader.root(_source(str(path), text), path.name)


def read_rulebook(
    text: str,
    name: str = "<text>",
    files: Mapping[str, str] | None = None,
    edition: int | None = None,
) -> Rulebook:
    """Reads text whose `extends` and `use` reach only `files` and what is bundled."""
    reader = _Reader((files or {}).get, "", edition=edition)
    return reader.root(_source(name, text), PurePath(name).name)


def as_saved(read: Callable[[int | None], T], fits: Callable[[T], bool]) -> T:
    """What `read` gives under the newest edition of the bundled games that fits a saved file.

    When none does, it is today's, and so are any errors.
    """
    for edition in (None, *disk.earlier_editions()):
        with suppress(RuleboardError):
            if fits(found := read(edition)):
                return found
    return read(None)


def library_with(name: str) -> str | None:
    """The bundled library from which `use` would bring a definition of this name."""
    for library, path in disk.libraries().items():
        found = parse(_bundled(path), examples=False).declarations
        if library != PRELUDE and any(isinstance(d, s.Def) and d.name.key == name for d in found):
            return library
    return None


def _source(name: str, text: str) -> Source:
    disk.check_size(len(text.encode(errors="replace")), name)
    return Source(name, disk.plain_lines(text))


def _bundled(path: Path) -> Source:
    name = f"lib/{path.name}" if path.parent.name == "lib" else path.name
    return Source(name, path.read_text("utf-8"))


@attrs.define
class _Reader:
    fetch: Callable[[str], str | None]
    folder: str
    warnings: list[Diagnostic] = field(factory=list)
    faults: list[Diagnostic] = field(factory=list)
    spoilt: set[str] = field(factory=set)
    files: dict[str, str] = field(factory=dict)
    libraries: dict[Source, Mapping[str, s.Def]] = field(factory=dict)
    prelude: dict[str, s.Def] = field(factory=dict)
    reading: list[Source] = field(factory=list)
    read: dict[Source, Rulebook] = field(factory=dict)
    root_key: str | None = None
    edition: int | None = None

    def root(self, source: Source, key: str | None, bundled: str | None = None) -> Rulebook:
        prelude = _bundled(disk.libraries()[PRELUDE])
        defined = self._library(self._file(prelude, None))
        self.prelude |= {name: found for name, found in defined.items() if found.description}
        self.root_key = key
        book = self._file(source, key)
        return attrs.evolve(
            book,
            bundled=bundled,
            edition=self.edition,
            warnings=tuple(self.warnings),
            faults=tuple(dict.fromkeys(self.faults)),
            spoilt=frozenset(self.spoilt),
        )

    def _library(self, book: Rulebook) -> dict[str, s.Def]:
        found = {d.name.key: d for d in book.declarations if isinstance(d, s.Def)}
        self.libraries[book.source] = found
        return found

    def _file(self, source: Source, key: str | None) -> Rulebook:
        """`key` is the file's path from the root's folder, or None when it is bundled."""
        if source in self.read:
            return self.read[source]
        # A bundled file's examples are known to parse, and are most of its text.
        parsed = parse(source) if key is not None else parse(source, examples=False)
        _check_version(parsed.declarations)
        self.faults += parsed.faults
        self.spoilt |= parsed.spoilt
        self.reading.append(source)
        merged, parent = Declarations(), None
        header = next((d for d in parsed.declarations if isinstance(d, s.Header)), None)
        if header and header.parent:
            try:
                parent = self._follow(header.parent, key, library=False)
                merged.inherit(parent.declarations, parsed.declarations)
            except GameFileError as error:
                raise GameFileError([*self.faults, *error.diagnostics]) from None
        elif header is None and "extends" in parsed.spoilt:
            raise GameFileError(self.faults)
        for declaration in parsed.declarations:
            try:
                if isinstance(declaration, s.Use):
                    self._use(declaration, key, merged)
                elif not isinstance(declaration, (s.Example, s.Language, s.Say)):
                    merged.add(declaration)
            except GameFileError as error:
                self.faults += [d for d in error.diagnostics if not self._follows(d)]
                if isinstance(declaration, s.Use):
                    self.spoilt |= {"use", *(name.key for name in declaration.names)}
        self.reading.pop()
        self.read[source] = book = Rulebook(
            source.name, source.text, None, self.files, merged.ordered(),
            self.libraries, self.prelude, parent,
            sayings=tuple(d for d in parsed.declarations if isinstance(d, s.Say)),
        )  # fmt: skip
        return book

    def _follows(self, found: Diagnostic) -> bool:
        """Whether an error only comes of a declaration that did not parse."""
        missing = found.span.text.casefold() if found.span and found.code == "no-target" else None
        return missing in self.spoilt

    def _use(self, use: s.Use, key: str | None, merged: Declarations) -> None:
        depth = len(self.reading)
        try:
            book = self._follow(use.library, key, library=True)
        finally:
            del self.reading[depth:]
        self._library(book)
        offered: dict[str, list[s.Declaration]] = {}
        for declaration in book.declarations:
            name = getattr(declaration, "name", None)
            if name is not None and key_of(declaration) is not None:
                offered.setdefault(name.key, []).append(declaration)
        faults = []
        for name in use.names:
            if name.key not in offered:
                hint = suggest(name.key, offered) or f"it has {', '.join(list(offered)[:20])}"
                message = f"{book.name} has nothing called '{name.span.text}'"
                faults.append(Diagnostic(message, name.span, hint, "unknown"))
                self.spoilt.update(offered)
        for wanted in [name.key for name in use.names] or list(offered):
            for declaration in offered.get(wanted, ()):
                merged.borrow(declaration, use)
        if faults:
            raise GameFileError(faults)

    def _follow(self, reference: s.Name | s.Text, key: str | None, library: bool) -> Rulebook:
        source, found = self._find(reference, key, library)
        if source in self.reading:
            ring = [*self.reading[self.reading.index(source) :], source]
            message = f"these files go round in a circle: {' -> '.join(f.name for f in ring)}"
            raise fault(message, reference.span, "remove one of the links", "cycle")
        if len(self.reading) > limits.IMPORT_DEPTH:
            message = f"this is past the limit of {limits.IMPORT_DEPTH} levels of extends or use"
            raise fault(message, reference.span, "fold some of the files together", "limit")
        return self._file(source, found)

    def _find(
        self, reference: s.Name | s.Text, key: str | None, library: bool
    ) -> tuple[Source, str | None]:
        """A file beside this one comes before a bundled one, unless it is this very file."""
        quoted = isinstance(reference, s.Text)
        written = reference.value if isinstance(reference, s.Text) else reference.span.text
        stem = written.replace("\\", "/").removesuffix(".game")
        bundled = disk.bundled_path(stem, self.edition)
        if library:
            bundled = disk.libraries().get(stem.casefold(), bundled)
        for spelling in dict.fromkeys([stem] if quoted else [stem, stem.casefold()]):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(key or ""), spelling))
            path += ".game"
            if key is None or (path == key and bundled):
                break
            if path == self.root_key:
                return self.reading[0], path
            if (text := self.fetch(path)) is not None:
                self.files[path] = text
                return _source(os.path.normpath(os.path.join(self.folder, path)), text), path
        if bundled:
            return _bundled(bundled), None
        known = disk.libraries() if library else disk.bundled_games()
        message = f"there is no {'library' if library else 'game'} called '{written}'"
        if near := suggest(stem.casefold(), known):
            raise fault(message, reference.span, near, "unknown")
        hint = f"put {stem}.game beside this file"
        raise fault(message, reference.span, hint, "unknown", "no-file")


def _check_version(declarations: tuple[s.Declaration, ...]) -> None:
    for declaration in declarations:
        if isinstance(declaration, s.Language) and declaration.version != LANGUAGE_VERSION:
            later = declaration.version > LANGUAGE_VERSION
            raise fault(
                f"this file is in version {declaration.version} of the language, and this "
                f"Ruleboard reads version {LANGUAGE_VERSION}",
                declaration.span,
                "install a newer Ruleboard" if later else f"write 'language {LANGUAGE_VERSION}'",
                "version",
            )
