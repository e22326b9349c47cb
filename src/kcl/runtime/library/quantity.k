_is_bare_quantity = lambda _s: any -> any {
    " " not in _s and _is_quantity(_s)
}

_EXPONENTS = {n = -9, u = -6, m = -3, k = 3, M = 6, G = 9, T = 12, P = 15, E = 18}

# A quantity is [its floor, the billionths above that, whether the server holds it as an integer, its decimal places].
_quantity = lambda _s: any -> any {
    _suffix = _s.lstrip("+-0123456789.")
    _number = _s.removesuffix(_suffix).lstrip("+-").split(".") + [""]
    _steps = "KMGTPE".find(_suffix[0]) + 1 if _suffix.endswith("i") else 0
    _exponent = 0 if _steps or not _suffix else _EXPONENTS[_suffix] or _max(-99, _min(99, _whole(_suffix[1::])))
    _size = _times_1024(_decimal(_number[0] + _number[1], _len(_number[0]) + _exponent), _steps)
    _precision = _max(1, _len(_number[0].lstrip("0"))) + _len(_number[1])
    _is_exact = not _number[1] and _precision + _steps * 3 < 15 if _steps else _precision <= 18 and _exponent >= _len(_number[1])
    _q = [_size[0], _size[1], _is_exact and _typeof(_size[0]) == "int", _max(0, _min(9, _len(_number[1]) - _exponent))]
    _minus([0, 0, True, 0], _q) if _s.startswith("-") else _q
}

# The digits with a point after so many of them, rounded up to billionths. Past int64 it is a float.
_decimal = lambda _figures: any, _point: any -> any {
    _padded = "0" * _max(0, -_point) + _figures + "0" * (_max(0, _point) + 9)
    _at = _max(0, _point)
    _above = ("0" + _padded)[:_at + 1:]
    _nanos = _whole(_padded[_at:_at + 9:]) + (1 if _padded[_at + 9::].strip("0") else 0)
    [_whole(_above) + _nanos // 1000000000, _nanos % 1000000000] if _is_whole(_above) else [_float(_above), 0]
}

_times_1024 = lambda _size: any, _steps: any -> any {
    _size if _steps == 0 else ([9223372036854775807, 0] if _size[0] >= 9007199254740992 else _times_1024([_size[0] * 1024 + _size[1] * 1024 // 1000000000, _size[1] * 1024 % 1000000000], _steps - 1))
}

_amount = lambda _q: any -> any {
    [_q[0], _q[1]]
}

_plus = lambda _a: any, _other: any -> any {
    _b = _untyped([_other, 0, True, 0] if _typeof(_other) == "int" else _other)
    [_a[0] + _b[0] + (_a[1] + _b[1]) // 1000000000, (_a[1] + _b[1]) % 1000000000, _a[2] and _b[2], _max(_a[3], _b[3])]
}

_minus = lambda _a: any, _b: any -> any {
    _plus(_a, -_b if _typeof(_b) == "int" else [-_b[0] - 1, 1000000000 - _b[1], _b[2], _b[3]])
}

_compare_quantities = lambda _a: any, _b: any -> any {
    _compare(_amount(_a), _amount(_b))
}

_sign = lambda _q: any -> any {
    _compare(_amount(_q), [0, 0])
}

_is_integer = lambda _q: any -> any {
    _q[2]
}

_as_integer = lambda _q: any -> any {
    _q[0]
}

# The server multiplies the digits by a power of ten, so 700m is a little over 0.7.
_as_float = lambda _q: any -> any {
    (_float(_q[0]) * 10 ** _q[3] + _q[1] // 10 ** (9 - _q[3])) * _float("1e-{}".format(_q[3]))
}
