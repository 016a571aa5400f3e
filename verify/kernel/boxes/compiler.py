"""Translates the small part of Python that the box tests use into LLVM IR, with doubles put for Arb's numbers.

A value is an int (64 bits), a bool, a float, a `Span`, a list, or a dataclass whose fields take 8 bytes each.
`%` is for nonnegative ints.
No float operation carries a fast-math flag, so LLVM keeps each one as IEEE 754 defines it.
"""

from __future__ import annotations

import ast
import builtins
import dataclasses
import inspect
import math
import textwrap
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from flint import arb

from ..intervals import Interval
from . import balls, float_functions, floats
from .floats import Span

_IR_TYPES = {int: "i64", bool: "i1", float: "double", Span: "{double, double}", type(None): "void"}
_ON_INTS = {
    "Add": "add",
    "Sub": "sub",
    "Mult": "mul",
    "Mod": "urem",
    "BitAnd": "and",
    "LShift": "shl",
    "RShift": "ashr",
}
_ON_FLOATS = {"Add": "fadd", "Sub": "fsub", "Mult": "fmul", "Div": "fdiv"}
_ON_SPANS = {"Add": "__add__", "Sub": "__sub__", "Mult": "__mul__", "Div": "__truediv__"}
_COMPARISONS = {
    "Lt": ("slt", "olt"), "LtE": ("sle", "ole"), "Gt": ("sgt", "ogt"), "GtE": ("sge", "oge"),
    "Eq": ("eq", "oeq"), "NotEq": ("ne", "une"),
}  # fmt: skip
# Function -> the type of its argument and of its result, and its instruction.
_INSTRUCTIONS: dict[object, tuple[type, type, str]] = {
    abs: (float, float, "call double @llvm.fabs.f64({})"),
    math.sqrt: (float, float, "call double @llvm.sqrt.f64({})"),
    int: (float, int, "call i64 @llvm.fptosi.sat.i64.f64({})"),
    float: (int, float, "sitofp {} to double"),
    floats.to_bits: (float, int, "bitcast {} to i64"),
    floats.from_bits: (int, float, "bitcast {} to double"),
}
_DECLARATIONS = """declare double @llvm.fabs.f64(double)
declare double @llvm.sqrt.f64(double)
declare i64 @llvm.fptosi.sat.i64.f64(double)"""


class Value(NamedTuple):
    type: Any
    name: str

    def __str__(self) -> str:
        return f"{_ir_type(self.type)} {self.name}"


def translate(entries: list[Callable[..., Any]]) -> str:
    """A module that exports the functions under their own names."""
    names = {entry: entry.__name__ for entry in entries}
    texts, done = [_DECLARATIONS], 0
    while done < len(names):
        texts.append(_Function(list(names)[done], names).text(is_exported=done < len(entries)))
        done += 1
    return "\n".join(texts)


def _ir_type(kind: Any) -> str:
    return _IR_TYPES.get(kind, "ptr")


def _in_doubles(kind: Any) -> Any:
    return {arb: float, Interval: Span}.get(kind, kind)


@cache
def _hints(owner: Any) -> dict[str, Any]:
    return {name: _in_doubles(kind) for name, kind in get_type_hints(owner).items()}


def _constant(value: object) -> Value:
    if isinstance(value, Span):
        return Value(Span, f"{{{_constant(value.lo)}, {_constant(value.hi)}}}")
    if isinstance(value, float):
        return Value(float, f"0x{floats.to_bits(value) % 2**64:016X}")
    assert isinstance(value, int), f"{value!r} cannot be compiled"
    return Value(type(value), str(int(value)))


class _Function:
    def __init__(self, function: Callable[..., Any], names: dict[Callable[..., Any], str]) -> None:
        self.function, self.names = function, names
        self.slots: dict[str, Value] = {}
        self.lines: list[str] = []
        self.tables: list[str] = []
        self.serial = 0

    def text(self, is_exported: bool) -> str:
        tree = ast.parse(textwrap.dedent(inspect.getsource(self.function))).body[0]
        assert isinstance(tree, ast.FunctionDef)
        hints = {"self": Span, **_hints(self.function)}
        self.result = hints["return"]
        parameters = {arg.arg: Value(hints[arg.arg], f"%{arg.arg}") for arg in tree.args.args}
        for name, value in parameters.items():
            self.assign(name, value)
        self.block(tree.body[1:] if ast.get_docstring(tree) else tree.body)
        self.lines.append("ret void" if self.result is type(None) else "unreachable")
        slots = [f"{slot.name} = alloca {_ir_type(slot.type)}" for slot in self.slots.values()]
        signature = f"{_ir_type(self.result)} @{self.names[self.function]}({', '.join(map(str, parameters.values()))})"
        head = f"define {'' if is_exported else 'internal'} {signature} {{"
        return "\n".join([*self.tables, head, *slots, *self.lines, "}"])

    def fresh(self) -> str:
        self.serial += 1
        return f"_{self.serial}"

    def emit(self, kind: Any, instruction: str) -> Value:
        value = Value(kind, f"%{self.fresh()}")
        self.lines.append(instruction if kind is type(None) else f"{value.name} = {instruction}")
        return value

    def branch(self, test: Value, then: Callable[[], object], otherwise: Callable[[], object]) -> None:
        assert test.type is bool
        yes, no, after = self.fresh(), self.fresh(), self.fresh()
        self.lines += f"br {test}, label %{yes}, label %{no}", f"{yes}:"
        then()
        self.lines += f"br label %{after}", f"{no}:"
        otherwise()
        self.lines += f"br label %{after}", f"{after}:"

    def loop(self, test: Callable[[], Value], body: Callable[[], object]) -> None:
        head, inside, after = self.fresh(), self.fresh(), self.fresh()
        self.lines += f"br label %{head}", f"{head}:"
        condition = test()
        self.lines += f"br {condition}, label %{inside}, label %{after}", f"{inside}:"
        body()
        self.lines += f"br label %{head}", f"{after}:"

    def load(self, place: Value) -> Value:
        # Only variables are ever given another list or record, so the address in a field or a table can be kept.
        is_fixed = _ir_type(place.type) == "ptr" and not place.name.endswith(".slot")
        note = ", !invariant.load !{}" if is_fixed else ""
        return self.emit(place.type, f"load {_ir_type(place.type)}, ptr {place.name}{note}")

    def store(self, place: Value, value: Value) -> None:
        assert _ir_type(place.type) == _ir_type(value.type), f"{place.name} changes its type in {self.function}"
        assert _ir_type(place.type) != "ptr" or place.name.endswith(".slot")
        self.lines.append(f"store {value}, ptr {place.name}")

    def assign(self, name: str, value: Value) -> None:
        self.store(self.slots.setdefault(name, Value(value.type, f"%{name}.slot")), value)

    def place(self, node: ast.expr) -> Value:
        """The address of a variable, a field or an element."""
        match node:
            case ast.Name(name):
                return self.slots[name]
            case ast.Attribute(owner, field):
                return self.field(self.value(owner), field)
            case ast.Subscript(owner, position):
                items, index = self.value(owner), self.value(position)
                assert get_origin(items.type) is list and index.type is int
                kind = _in_doubles(get_args(items.type)[0])
                return self.emit(kind, f"getelementptr {_ir_type(kind)}, {items}, {index}")
        raise NotImplementedError(ast.unparse(node))

    def field(self, record: Value, name: str) -> Value:
        position = [field.name for field in dataclasses.fields(record.type)].index(name)
        return self.emit(_hints(record.type)[name], f"getelementptr i64, {record}, i64 {position}")

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign([target], source):
                targets = target.elts if isinstance(target, ast.Tuple) else [target]
                for each, value in zip(targets, self.values(source), strict=True):
                    self.assign(each.id, value) if isinstance(each, ast.Name) else self.store(self.place(each), value)
            case ast.AugAssign(target, op, source):
                place = self.place(target)
                self.store(place, self.arithmetic(op, self.load(place), self.value(source)))
            case ast.Expr(call):
                self.value(call)
            case ast.Return(source):
                self.lines += f"ret {self.value(source) if source else 'void'}", f"{self.fresh()}:"
            case ast.If(test, then, otherwise):
                self.branch(self.value(test), lambda: self.block(then), lambda: self.block(otherwise))
            case ast.While(test, body, []):
                self.loop(lambda: self.value(test), lambda: self.block(body))
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [_] | [_, _] as ends), body, []):
                self.count(name, [_constant(0), *map(self.value, ends)][-2:], body)
            case _:
                raise NotImplementedError(ast.unparse(node))

    def count(self, name: str, ends: list[Value], body: list[ast.stmt]) -> None:
        counter = self.fresh()
        self.assign(counter, ends[0])

        def step() -> None:
            self.assign(name, index := self.load(self.slots[counter]))
            self.assign(counter, self.arithmetic(ast.Add(), index, _constant(1)))
            self.block(body)

        self.loop(lambda: self.compare("Lt", self.load(self.slots[counter]), ends[1]), step)

    def values(self, node: ast.expr) -> list[Value]:
        return [self.value(each) for each in (node.elts if isinstance(node, ast.Tuple) else [node])]

    def outer(self, node: ast.expr) -> Any:
        """What a global name means. Here a primitive of `balls` becomes that of the doubles."""
        if isinstance(node, ast.Attribute):
            return getattr(self.outer(node.value), node.attr)
        assert isinstance(node, ast.Name)
        meaning = {**vars(builtins), **self.function.__globals__}[node.id]
        if node.id in balls.__all__ and meaning is getattr(balls, node.id):
            return getattr(floats if hasattr(floats, node.id) else float_functions, node.id)
        return Span if meaning is Interval else meaning

    def table(self, values: list[float]) -> Value:
        name = f"@{self.names[self.function]}.{self.fresh()}"
        items = ", ".join(str(_constant(value)) for value in values)
        self.tables.append(f"{name} = internal constant [{len(values)} x double] [{items}]")
        return Value(list[float], name)

    def choose(self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        name = self.fresh()
        self.branch(test, lambda: self.assign(name, then()), lambda: self.assign(name, otherwise()))
        return self.load(self.slots[name])

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(constant):
                return _constant(constant)
            case ast.Name(name) if name not in self.slots:
                meaning = self.outer(node)
                return self.table(meaning) if isinstance(meaning, list) else _constant(meaning)
            case ast.Attribute(owner, field):
                record = self.value(owner)
                if record.type is Span:
                    return self.emit(float, f"extractvalue {record}, {Span._fields.index(field)}")
                return self.load(self.field(record, field))
            case ast.BinOp(left, op, right):
                return self.arithmetic(op, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return self.compare("Eq", self.value(operand), _constant(False))
            case ast.UnaryOp(ast.USub(), operand):
                x = self.value(operand)
                if x.type is Span:
                    return self.call(Span.__neg__, [x])
                return self.emit(x.type, f"fneg {x}" if x.type is float else f"sub i64 0, {x.name}")
            case ast.IfExp(test, then, otherwise):
                return self.choose(self.value(test), lambda: self.value(then), lambda: self.value(otherwise))
            case ast.BoolOp(op, [first, *others]):
                rest, head = ast.BoolOp(op, others) if others[1:] else others[0], self.value(first)
                outcomes = (lambda: self.value(rest), lambda: head)
                return self.choose(head, *(outcomes if isinstance(op, ast.And) else outcomes[::-1]))
            case ast.Compare(left, [ast.In() | ast.NotIn() as op], [ast.Tuple(options)]):
                found = ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()], [option]) for option in options])
                return self.value(found if isinstance(op, ast.In) else ast.UnaryOp(ast.Not(), found))
            case ast.Compare(left, [op], [right]):
                return self.compare(type(op).__name__, self.value(left), self.value(right))
            case ast.Compare(left, [op, *ops], [right, *others]):
                return self.value(
                    ast.BoolOp(ast.And(), [ast.Compare(left, [op], [right]), ast.Compare(right, ops, others)])
                )
            case ast.Call(ast.Attribute(owner, method), args, []) if hasattr(Span, method):
                return self.call(getattr(Span, method), [self.value(arg) for arg in (owner, *args)])
            case ast.Call(function, args, []):
                return self.call(self.outer(function), [self.value(arg) for arg in args])
        return self.load(self.place(node))

    def arithmetic(self, op: ast.operator, a: Value, b: Value) -> Value:
        assert a.type is b.type, f"{a} and {b} are of different types in {self.function}"
        if a.type is Span:
            return self.call(getattr(Span, _ON_SPANS[type(op).__name__]), [a, b])
        return self.emit(a.type, f"{(_ON_FLOATS if a.type is float else _ON_INTS)[type(op).__name__]} {a}, {b.name}")

    def compare(self, op: str, a: Value, b: Value) -> Value:
        assert a.type is b.type, f"{a} and {b} are of different types in {self.function}"
        signed, ordered = _COMPARISONS[op]
        return self.emit(bool, f"{f'fcmp {ordered}' if a.type is float else f'icmp {signed}'} {a}, {b.name}")

    def call(self, function: Any, args: list[Value]) -> Value:
        if function is abs and args[0].type is Span:
            function = Span.__abs__
        if function in (min, max):
            a, b = args
            return self.emit(a.type, f"select {self.compare('Lt' if function is min else 'Gt', b, a)}, {b}, {a}")
        if function is Span:
            lower = self.emit(Span, f"insertvalue {{double, double}} undef, {args[0]}, 0")
            return self.emit(Span, f"insertvalue {lower}, {args[1]}, 1")
        if function in _INSTRUCTIONS:
            needed, result, instruction = _INSTRUCTIONS[function]
            assert [arg.type for arg in args] == [needed]
            return self.emit(result, instruction.format(args[0]))
        *parameters, result = _hints(function).values()
        assert list(map(_ir_type, parameters)) == [_ir_type(arg.type) for arg in args[len(args) - len(parameters) :]]
        name = self.names.setdefault(function, f"{function.__name__}.{len(self.names)}")
        return self.emit(result, f"call {_ir_type(result)} @{name}({', '.join(map(str, args))})")
