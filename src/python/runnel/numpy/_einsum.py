"""Einstein summation, as a series of products of two operands."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Iterable, Sequence
from types import EllipsisType
from typing import Any, NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

import runnel.numpy as rn
from runnel import _core
from runnel._array import Array, asarray
from runnel.numpy._arguments import store

__all__ = ["einsum"]

# A label is a letter's code, or a sublist's number. The axes of "..." get -1, -2 and so on from the
# right, so that they line up as broadcasting needs, and sort before all others.
_Subscripts: TypeAlias = "list[int | EllipsisType]"


class _Term(NamedTuple):
    """An array with a distinct label for each axis."""

    array: Array
    labels: list[int]

    def ordered(self, labels: Iterable[int]) -> Array:
        return self.array.transpose([self.labels.index(label) for label in labels])

    def by_stride(self, wanted: set[int]) -> list[int]:
        """These labels, outermost in memory first, so that merging their axes seldom copies."""
        strides = dict(zip(self.labels, self.array.strides, strict=True))
        return sorted(wanted, key=lambda label: (-abs(strides[label]), label))


def _refuse(problem: str) -> NoReturn:
    raise _core.InputError(f"einsum: {problem}")


def _parse_letters(text: str) -> _Subscripts:
    before, dots, after = text.partition("...")
    for letter in before + after:
        if not (letter.isascii() and letter.isalpha()):
            _refuse(f"{letter!r} in {text!r} is not a letter, nor part of its one '...'")
    ellipsis: _Subscripts = [...] if dots else []
    return [*map(ord, before), *ellipsis, *map(ord, after)]


def _parse_sublist(sublist: Iterable[Any]) -> _Subscripts:
    parsed: _Subscripts = [entry if entry is ... else operator.index(entry) for entry in sublist]
    if parsed.count(...) > 1 or any(entry is not ... and entry < 0 for entry in parsed):
        _refuse(f"the sublist {parsed} may have only numbers from 0, and one Ellipsis")
    return parsed


def _parse(arguments: Sequence[Any]) -> tuple[Sequence[Any], list[_Subscripts], _Subscripts | None]:
    """The operands, their subscripts, and the output's if they are given."""
    if len(arguments) < 2:
        _refuse("it needs subscripts and at least one operand")
    if not isinstance(arguments[0], str):
        output = _parse_sublist(arguments[-1]) if len(arguments) % 2 else None
        return arguments[:-1:2], [_parse_sublist(one) for one in arguments[1::2]], output
    inputs, arrow, result = arguments[0].replace(" ", "").partition("->")
    subscripts = [_parse_letters(text) for text in inputs.split(",")]
    if len(subscripts) != len(arguments) - 1:
        _refuse(f"{arguments[0]!r} is for {len(subscripts)} operands, not {len(arguments) - 1}")
    return arguments[1:], subscripts, _parse_letters(result) if arrow else None


def _expanded(subscripts: _Subscripts, unnamed: int) -> list[int]:
    """The labels, where "..." stands for `unnamed` axes."""
    return [
        label for entry in subscripts for label in (range(-unnamed, 0) if entry is ... else [entry])
    ]


def _output_labels(inputs: list[list[int]], output: _Subscripts | None) -> list[int]:
    used = [label for labels in inputs for label in labels]
    if output is None:
        return sorted({label for label in used if label < 0 or used.count(label) == 1})
    unnamed = -min([0, *used])
    if unnamed and ... not in output:
        _refuse("the operands have axes under '...', so the output needs '...' too")
    labels = _expanded(output, unnamed)
    if len(set(labels)) < len(labels):
        _refuse("the output has a subscript twice")
    if not set(labels) <= set(used):
        _refuse("the output has a subscript that no operand has")
    return labels


def _term_of(array: Array, labels: list[int], lengths: dict[int, int]) -> _Term:
    """Takes the diagonals of repeated labels, drops the axes of length 1, which broadcast, and
    enters the others in `lengths`."""
    value = array._value
    own: dict[int, int] = {}
    strides: dict[int, int] = {}
    for label, length, stride in zip(labels, value.shape, value.strides, strict=True):
        known = own.setdefault(label, length)
        if known == length != 1:
            known = lengths.setdefault(label, length)
            strides[label] = strides.get(label, 0) + stride
        if known != length:
            _refuse(f"one subscript has the lengths {known} and {length}")
    view = value.view([own[label] for label in strides], list(strides.values()), value.offset)
    return _Term(Array(view), list(strides))


def _summed(term: _Term, kept: set[int]) -> _Term:
    """Sums over every label that is not kept."""
    axes = tuple(axis for axis, label in enumerate(term.labels) if label not in kept)
    if not axes:
        return term
    array = term.array
    total = rn.any(array, axes) if array.dtype.kind == "b" else rn.sum(array, axes, array.dtype)
    return _Term(total, [label for label in term.labels if label in kept])


def _contracted(a: _Term, b: _Term, kept: set[int], lengths: dict[int, int]) -> _Term:
    shared = set(a.labels) & set(b.labels)
    batch, summed = a.by_stride(shared & kept), a.by_stride(shared - kept)
    rows, columns = a.by_stride(set(a.labels) - shared), b.by_stride(set(b.labels) - shared)
    labels = batch + rows + columns
    left, right = a.ordered(batch + rows + summed), b.ordered(batch + summed + columns)

    def shape(*groups: list[int]) -> list[int]:
        merged = [math.prod(lengths[label] for label in group) for group in groups]
        return [lengths[label] for label in batch] + merged

    # With nothing to sum, the shapes broadcast, and the product can fuse with what follows.
    multiply = operator.matmul if summed else operator.mul
    product = multiply(left.reshape(shape(rows, summed)), right.reshape(shape(summed, columns)))
    return _Term(product.reshape([lengths[label] for label in labels]), labels)


def _needed(terms: list[_Term], without: Sequence[int], output: list[int]) -> set[int]:
    """The labels of the output, and of all terms but those at these places."""
    return set(output).union(*(term.labels for at, term in enumerate(terms) if at not in without))


def _cheapest_pair(
    terms: list[_Term], output: list[int], lengths: dict[int, int]
) -> tuple[int, int]:
    """The two terms whose product frees the most memory, and then takes the least work. A product
    of terms with no label in common is the last choice."""

    def size(labels: set[int]) -> int:
        return math.prod(lengths[label] for label in labels)

    def cost(pair: tuple[int, int]) -> tuple[bool, int, int]:
        a, b = (set(terms[at].labels) for at in pair)
        growth = size((a | b) & _needed(terms, pair, output)) - size(a) - size(b)
        return not a & b, growth, size(a | b)

    return min(itertools.combinations(range(len(terms)), 2), key=cost)


def einsum(
    *operands: Any,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: Any = "safe",
    optimize: Any = False,
) -> Array:
    """The operands are always contracted in a cheap order, whatever `optimize` says."""
    given, subscripts, wanted = _parse(operands)
    arrays = [asarray(operand) for operand in given]
    inputs = []
    for array, entries in zip(arrays, subscripts, strict=True):
        inputs.append(_expanded(entries, max(0, array.ndim - len(entries) + 1)))
        if len(inputs[-1]) != array.ndim:
            _refuse(f"an operand of shape {array.shape} has {len(inputs[-1])} subscripts")
    output = _output_labels(inputs, wanted)
    if dtype is None:
        # As in NumPy, a wider `out` widens the arithmetic too.
        dtype = np.result_type(*(x.dtype for x in [*arrays, out] if x is not None))

    lengths: dict[int, int] = {}
    terms = [
        _term_of(array.astype(dtype, casting=casting, copy=False), labels, lengths)
        for array, labels in zip(arrays, inputs, strict=True)
    ]
    terms = [_summed(term, _needed(terms, [at], output)) for at, term in enumerate(terms)]
    while len(terms) > 1:
        pair = _cheapest_pair(terms, output, lengths)
        product = _contracted(terms[pair[0]], terms[pair[1]], _needed(terms, pair, output), lengths)
        terms = [term for at, term in enumerate(terms) if at not in pair] + [product]
    result = terms[0].ordered(label for label in output if label in lengths)
    result = result.reshape([lengths.get(label, 1) for label in output])
    if order in ("C", "F") and out is None:
        result = rn.asarray(result, order=order)
    return store(result if output else result[()], out)
