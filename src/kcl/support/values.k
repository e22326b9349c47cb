import regex as _regex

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
    _l = _plain(_v)
    all _i, _x in _l {_x not in _l[:_i:]}
}

# With the server's tolerance for fractions.
_is_multiple = lambda _v: any, _factor: any -> bool {
    _q = _abs(_v / _factor)
    _v % _factor == 0 if _typeof(_v) == "int" and _typeof(_factor) == "int" else _q < 9007199254740992 and _abs(_q - _math.floor(_q + 0.5)) <= _q * 0.000000001
}
