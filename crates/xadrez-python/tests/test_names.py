"""Every public name of python-chess is compared with ours, or is left out and fails loudly."""

import collections.abc
import importlib
import inspect
import io
import pkgutil
import re
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import pytest
import xadrez
from twins import COMPARED
from xadrez._compat import left_out

MANUAL = Path(__file__).parents[3] / "docs/python-chess.md"
COMPARISONS = {"test_board.py", "test_pgn.py", "test_values.py"}
SCORES = ["PovScore", "Score", "Cp", "Mate", "MateGivenType", "MateGiven"]
# What its modules import, and what serves only their own annotations or patterns.
INCIDENTAL = re.compile(
    r"annotations|ByColor|pgn\.(annotations|override|Color|Square|F|\w+[a-z]T|[A-Z_]+_REGEX)"
)
LEFT_OUT_MEMBERS = {
    *"pack unpack from_packed packed_variants wdl builder".split(),
    *"connected_kings one_king captures_compulsory".split(),
    *"flush_current_line write_token write_line handle_error".split(),
}
LEFT_OUT_PATTERN = re.compile(r"(pawnless_)?tb[wz]_\w+|(visit|begin|end)_\w+")


def public(module):
    for name, value in vars(module).items():
        is_imported = getattr(value, "__module__", "") in ("typing", "collections.abc")
        if name[0] != "_" and not inspect.ismodule(value):
            if not is_imported or name in ("ColorName", "EnPassantSpec"):
                yield name, value


def their_names():
    """Each name with its value in python-chess, and the module of ours that should have it."""
    yield from ((name, value, xadrez) for name, value in public(chess))
    yield from ((f"pgn.{name}", value, xadrez.pgn) for name, value in public(chess.pgn))
    yield from ((f"pgn.{name}", getattr(chess.engine, name), xadrez.pgn) for name in SCORES)


def shared_classes():
    for name, theirs, module in their_names():
        ours = getattr(module, name.removeprefix("pgn."), None)
        if inspect.isclass(theirs) and theirs.__module__.startswith("chess") and ours:
            yield ours, theirs


def members(cls):
    """The public members that python-chess defines for a class, not those of Python's own bases."""
    own = [base for base in cls.__mro__ if base.__module__.startswith("chess")]
    return {name for base in own for name in vars(base) if name[0] != "_"}


def is_left_out(member):
    return member in LEFT_OUT_MEMBERS or LEFT_OUT_PATTERN.fullmatch(member) is not None


def test_each_name_is_there_or_is_refused_with_advice():
    for name, _, module in their_names():
        bare = name.removeprefix("pgn.")
        if bare in (left_out.CORE if module is xadrez else left_out.PGN):
            with pytest.raises(AttributeError, match="leaves out"):
                getattr(module, bare)
        elif not INCIDENTAL.fullmatch(name):
            assert hasattr(module, bare), name


def test_each_member_is_there_with_the_same_parameters_or_is_listed():
    instances = {"ChildNode": xadrez.pgn.Game().add_variation(xadrez.Move.null())}
    instances["GameNode"] = instances["ChildNode"]
    instances |= {
        "Piece": xadrez.Piece(1, True),
        "Cp": xadrez.pgn.Cp(0),
        "Mate": xadrez.pgn.Mate(1),
    }
    instances["PovScore"] = xadrez.pgn.PovScore(instances["Cp"], True)
    for ours, theirs in shared_classes():
        for member in members(theirs):
            found = hasattr(instances.get(theirs.__name__, ours), member)
            assert found != is_left_out(member), (theirs, member)
            if found and inspect.isfunction(method := getattr(theirs, member)):
                assert parameters(getattr(ours, member)) == parameters(method), (theirs, member)
    manual = MANUAL.read_text("utf-8")
    for name in [*left_out.MODULES, "pack", "unpack", "from_packed", "wdl", "builder"]:
        assert f"`{name}`" in manual


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [(it.name, it.kind, it.default is it.empty) for it in found if it.name != "self"]


def test_every_shared_name_has_been_compared(request):
    if not COMPARISONS <= {item.path.name for item in request.session.items}:
        pytest.skip("it checks a run of all the comparisons")
    missing = set()
    for name, _, module in their_names():
        if hasattr(module, name.removeprefix("pgn.")) and name not in COMPARED:
            missing.add(name)
    for _, theirs in shared_classes():
        # A member that a class inherits or passes on may be compared on any of those classes.
        for member in members(theirs):
            definer = next(base for base in theirs.__mro__ if member in vars(base))
            kin = [cls.__name__ for _, cls in shared_classes() if issubclass(cls, definer)]
            if not is_left_out(member) and not COMPARED & {f"{cls}.{member}" for cls in kin}:
                missing.add(f"{theirs.__name__}.{member}")
    # Abstract classes have no instances of their own, and their members are checked above.
    assert missing == {"pgn.GameNode", "pgn.Score"}


def test_left_out_modules():
    theirs = {module.name for module in pkgutil.iter_modules(chess.__path__)}
    assert theirs - {"pgn"} == set(left_out.MODULES)
    for name in left_out.MODULES:
        with pytest.raises(ImportError, match=f"leaves out python-chess's {name} module"):
            importlib.import_module(f"xadrez.{name}")
        with pytest.raises(AttributeError, match="leaves out"):
            getattr(xadrez, name)


def test_visitors_are_refused():
    with pytest.raises(NotImplementedError, match="visitors"):
        xadrez.pgn.read_game(io.StringIO("1. e4"), Visitor=chess.pgn.BoardBuilder)
    with pytest.raises(NotImplementedError, match="visitors"):
        xadrez.pgn.Game().accept(chess.pgn.BoardBuilder())
    with pytest.raises(NotImplementedError, match="visit_move"):
        type("Mine", (xadrez.pgn.StringExporter,), {"visit_move": print})


def test_all_has_a_docstring():
    for ours, theirs in shared_classes():
        assert ours.__doc__, ours
        for member in members(theirs):
            value = getattr(ours, member, None)
            assert not isinstance(value, collections.abc.Callable) or value.__doc__, (ours, member)
    for name, _, module in their_names():
        value = getattr(module, name.removeprefix("pgn."), None)
        assert not inspect.isroutine(value) or value.__doc__, name
