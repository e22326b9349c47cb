import regex as _regex

import json as _json

import net as _net

import math as _math

import base64 as _base64

_abs = abs

_bin = bin

_hex = hex

_ord = ord

_all_true = all_true

_any_true = any_true

_float = float

_int = int

_isunique = isunique

_len = len

_max = max

_min = min

_range = range

_sorted = sorted

_str = str

_sum = sum

_typeof = typeof

_all_true_ = all_true

_any_true_ = any_true

_float_ = float

_isunique_ = isunique

_len_ = len

_sum_ = sum

_typeof_ = typeof

_untyped = lambda _v: any -> any {
    _v
}

_is_object = lambda _v: any -> bool {
    _typeof(_v) not in ["str", "int", "float", "bool", "list", "None", "UndefinedType"]
}

# The keys that reach the server.
_keys = lambda _v: any, _keeps_null: bool -> any {
    [_k for _k, _x in _v if _x != Undefined and (_keeps_null or _x != None) and not _k.startswith("_")]
}

# The value as plain data, since an instance never equals a dict.
_plain = lambda _v: any -> any {
    _plain_list(_v) if _typeof(_v) == "list" else (_plain_dict(_v) if _is_object(_v) else _v)
}

_plain_list = lambda _v: any -> any {
    [_plain(_x) for _x in _v]
}

_plain_dict = lambda _v: any -> any {
    {_k: _plain(_v[_k]) for _k in _keys(_v, False)}
}

_is_unique = lambda _v: any -> bool {
    all _i, _x in _v {_x not in _v[:_i:]}
}

# Up to 63 lower-case letters, digits and inner dashes, with a letter first.
_is_word = lambda _v {
    _v != "" and not _v.strip("abcdefghijklmnopqrstuvwxyz0123456789-") and not _v[63::] and _v[0] not in "0123456789-" and _v[-1] != "-"
}

# The index of the first item that repeats an earlier one.
_first_repeat = lambda _v {
    ([_i for _i, _x in _v if _x in _v[:_i:]] + [""])[0]
}

# The server fills in a default in place of a null too, unless the field is nullable.
_given_or = lambda _v: any, _default: any -> any {
    _default if _v in [None, Undefined] else _v
}

_defined_or = lambda _v: any, _default: any -> any {
    _default if _v == Undefined else _v
}

# The tree has a value's "default", and the trees of its "fields" and of "each" item or other value.
_filled = lambda _v: any, _tree: any -> any {
    _filled_inside(_given_or(_v, _tree["default"]), _tree["fields"] or {}, _tree["each"] or {}) if _tree else _v
}

_filled_inside = lambda _v: any, _fields: any, _each: any -> any {
    _filled_list(_v, _each) if _typeof(_v) == "list" else (_filled_dict(_v, _keys(_v, True), _fields, _each) if _is_object(_v) else _v)
}

_filled_list = lambda _v: any, _each: any -> any {
    [_filled(_x, _each) for _x in _v]
}

_filled_dict = lambda _v: any, _given: any, _fields: any, _each: any -> any {
    {_k: _filled(_v[_k], _fields[_k] or _each) for _k in _given + [_other for _other in _fields if _other not in _given]}
}

_has_no_fields = lambda _v: any -> bool {
    _all_true([_has_no_fields(_x) for _x in _v]) if _typeof(_v) == "list" else not (_is_object(_v) and _keys(_v, True))
}

# The name that the server validates: without one, it adds five characters to at most 58 of generateName.
_name_of = lambda _metadata: any -> any {
    _metadata?.name or (_metadata.generateName[:58:] + "bcdfg" if _metadata?.generateName else Undefined)
}

_newest = lambda _all: any -> any {
    _all[-1] if _all else Undefined
}

# With the server's tolerance for fractions.
_is_multiple = lambda _v: any, _factor: any -> bool {
    _q = _abs(_v / _factor)
    _v % _factor == 0 if _typeof(_v) == "int" and _typeof(_factor) == "int" else _q < 9007199254740992 and _abs(_q - _math.floor(_q + 0.5)) <= _q * 0.000000001
}
