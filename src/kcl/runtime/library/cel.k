_is_nonzero = lambda _v: any -> any {
    _v not in [0, "", False, [], {}]
}

# Towards zero, where KCL rounds down.
_quotient = lambda _a: any, _b: any -> any {
    _abs(_a) // _abs(_b) * (1 if (_a < 0) == (_b < 0) else -1)
}

_remainder = lambda _a: any, _b: any -> any {
    _a - _quotient(_a, _b) * _b
}

_compare = lambda _a: any, _b: any -> any {
    0 if _a == _b else (-1 if _a < _b else 1)
}

_fits_int = lambda _v: any -> any {
    _abs(_v) < 9223372036854775807
}

_is_whole = lambda _v: any -> any {
    _fits(_v, r"^[+-]?[0-9]+$") and (_typeof(_v) == "int" or [_len(_bare_digits(_v)), _bare_digits(_v)] <= _untyped([19, "9223372036854775807"]))
}

_bare_digits = lambda _v: any -> any {
    _v.lstrip("+-0")
}

_is_natural = lambda _v: any -> any {
    _v >= 0 if _typeof(_v) == "int" else _fits(_v, r"^[0-9]+$") and _float(_v) >= 0 and _fits_int(_float(_v))
}

_whole = lambda _v: any -> any {
    _int(_bare_digits(_v) or "0") * (-1 if _v.startswith("-") else 1) if _typeof(_v) == "str" else _int(_v)
}

_is_double = lambda _v: any -> any {
    _typeof(_v) != "str" or _fits(_regex.replace(_v, r"(?<=[0-9])_(?=[0-9])", ""), r"^([+-]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|(?i:inf|infinity))|(?i:nan))$")
}

# KCL has no infinity, so the largest double stands in for it.
_double = lambda _v: any -> any {
    _float(_regex.replace(_v.replace("_", ""), r"(?i)inf(inity)?", "1.7976931348623157e308") if _typeof(_v) == "str" else _v)
}

_is_true = lambda _v: any -> any {
    _v in ["1", "t", "T", "true", "True", "TRUE"]
}

_is_bool = lambda _v: any -> any {
    _is_true(_v) or _v in ["0", "f", "F", "false", "False", "FALSE"]
}

_text = lambda _v: any -> any {
    _str(_v).lower() if _typeof(_v) == "bool" else _str(_v)
}

# Bytes are held in base64.
_bytes = lambda _v: any -> any {
    _base64.encode(_v)
}

_byte_count = lambda _v: any -> any {
    _len(_v.replace("=", "")) * 3 // 4
}

_is_slice = lambda _l: any, _from: any, _to: any -> any {
    0 <= _from <= _to <= _len(_l)
}

_slice = lambda _l: any, _from: any, _to: any -> any {
    [_x for _i, _x in _l if _from <= _i < _to]
}

_at_most = lambda _l: any, _n: any -> any {
    _l if _n < 0 else _slice(_l, 0, _n)
}

_count_to = lambda _n: any -> any {
    _range(_n) if _n > 0 else []
}

_reversed = lambda _l: any -> any {
    [_l[_len(_l) - 1 - _i] for _i, _x in _l]
}

_flattened = lambda _l: any -> any {
    [_x for _inner in _l for _x in _inner]
}

_total = lambda _l: any -> any {
    _sum(_l) if _l else 0
}

_sort = lambda _l: any -> any {
    _sorted_by(_l, _l) if _l and _typeof(_l[0]) == "list" else _sorted(_l)
}

# By counting, since `sorted` cannot compare lists.
_sorted_by = lambda _l: any, _by: any -> any {
    _ranks = [_len([1 for _m, _other in _by if _other < _key or _other == _key and _m < _n]) for _n, _key in _by]
    [_l[_first_position(_ranks, _rank)] for _rank in _count_to(_len(_l))]
}

_is_sorted = lambda _l: any -> any {
    all _i, _x in _l {_i == 0 or _l[_i - 1] <= _x}
}

_positions = lambda _l: any, _wanted: any -> any {
    [_i for _i, _x in _l if _x == _wanted]
}

_first_position = lambda _l: any, _wanted: any -> any {
    (_positions(_l, _wanted) + [-1])[0]
}

_last_position = lambda _l: any, _wanted: any -> any {
    ([-1] + _positions(_l, _wanted))[-1]
}

_distinct = lambda _l: any -> any {
    [_y for _j, _y in _l if _first_position(_l, _y) == _j]
}

_has_all = lambda _l: any, _others: any -> any {
    all _x in _others {_x in _l}
}

_has_any = lambda _l: any, _others: any -> any {
    any _x in _others {_x in _l}
}

_is_equivalent = lambda _a: any, _b: any -> any {
    _has_all(_a, _b) and _has_all(_b, _a)
}

_same_items = lambda _a: any, _b: any -> any {
    _len(_a) == _len(_b) and _has_all(_a, _b)
}

_entries = lambda _maps: any -> any {
    [[_name, _map[_name]] for _map in _maps for _name in _keys(_map, False)]
}

_has_distinct_keys = lambda _pairs: any -> any {
    _isunique([_pair[0] for _pair in _pairs])
}

_to_map = lambda _pairs: any -> any {
    _names = [_pair[0] for _pair in _pairs]
    {_name: _pairs[_i][1] for _i, _name in _names}
}

_first_or_empty = lambda _l: any -> any {
    _l[0] if _l else ""
}

_lower_ascii = lambda _s: any -> any {
    "".join([_c.lower() if _len(_c) == 1 else _c for _c in _s.chars()])
}

_upper_ascii = lambda _s: any -> any {
    "".join([_c.upper() if _len(_c) == 1 else _c for _c in _s.chars()])
}

_replace_some = lambda _s: any, _old: any, _new: any, _n: any -> any {
    _s.replace(_old, _new) if _n < 0 else _s.replace(_old, _new, _n)
}

_is_offset = lambda _s: any, _at: any -> any {
    0 <= _at <= _len(_s.chars())
}

_is_substring = lambda _s: any, _from: any, _to: any -> any {
    _is_slice(_s.chars(), _from, _to)
}

_substring = lambda _s: any, _from: any, _to: any -> any {
    "".join(_slice(_s.chars(), _from, _to))
}

_char_at = lambda _s: any, _at: any -> any {
    _substring(_s, _at, _at + 1)
}

_tail = lambda _s: any, _from: any -> any {
    _substring(_s, _from, _len(_s))
}

_can_search = lambda _s: any, _part: any, _at: any -> any {
    _part == "" or _at >= 0
}

# Where the part starts, counted in characters.
_occurrences = lambda _s: any, _part: any -> any {
    [_j for _j, _c in _s.chars() if _part.startswith(_c) and _substring(_s, _j, _j + _len(_part.chars())) == _part]
}

_index_from = lambda _s: any, _part: any, _at: any -> any {
    _at if _part == "" else ([_n for _n in _occurrences(_s, _part) if _n >= _at] + [-1])[0]
}

_last_index_from = lambda _s: any, _part: any, _at: any -> any {
    _at if _part == "" else ([-1] + [_n for _n in _occurrences(_s, _part) if _n <= _at < _len(_s.chars())])[-1]
}

_index_of = lambda _s: any, _part: any -> any {
    _index_from(_s, _part, 0)
}

_last_index_of = lambda _s: any, _part: any -> any {
    _len(_s.chars()) if _part == "" else ([-1] + _occurrences(_s, _part))[-1]
}

_split = lambda _s: any, _separator: any -> any {
    _s.split(_separator) if _separator else _s.chars()
}

_split_some = lambda _s: any, _separator: any, _n: any -> any {
    _parts = _split(_s, _separator)
    _parts if _n < 0 or _n >= _len(_parts) else _slice(_parts, 0, _n - 1) + [_separator.join(_slice(_parts, _n - 1, _len(_parts))) for _once in [1] if _n > 0]
}

_quote = lambda _s: any -> any {
    _special = "\u0007\u0008\u000c\n\r\t\u000b\\\"".chars()
    "\"" + "".join(["\\" + "abfnrtv\\\""[_first_position(_special, _c)] if _c in _special else _c for _c in _s.chars()]) + "\""
}

_is_semver = lambda _s: any -> any {
    _fits(_s, r"^N\.N\.N(-(N|I)(\.(N|I))*)?(\+[-0-9A-Za-z]+(\.[-0-9A-Za-z]+)*)?$".replace("N", "(0|[1-9][0-9]{0,17})").replace("I", "[0-9]*[-A-Za-z][-0-9A-Za-z]*"))
}

# A version is a list that sorts as it does: three numbers, then its pre-release.
_semver = lambda _s: any -> any {
    _parts = _split_some(_s.split("+")[0], "-", 2)
    _labels = [[0, _int(_x)] if _fits(_x, r"^[0-9]+$") else [1, _x] for _text_ in _slice(_parts, 1, 2) for _x in _text_.split(".")]
    _untyped([_int(_x) for _x in _parts[0].split(".")]) + [0 if _labels else 1] + _labels
}

_semver_parts = lambda _v: any -> any {
    {major = _v[0], minor = _v[1], patch = _v[2]}
}

_has_format = lambda _name: any, _s: any -> any {
    _label = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
    _domain = "(?=[^/]{1,253}(/|$))" + _label + r"(\." + _label + ")*"
    _word = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
    _patterns = {dns1123Label = "(?=.{1,63}$)" + _label, dns1035Label = "(?=[a-z].{0,62}$)" + _label, dns1123Subdomain = _domain, qualifiedName = "(" + _domain + "/)?" + _word, labelValue = "(" + _word + ")?"}
    _tests = {uri = _is_uri, uuid = _is_uuid, byte = _is_byte, date = _is_date, datetime = _is_date_time}
    _whole_name = _regex.replace(_s, r"(?s).-$", "a") if _name.endswith("Prefix") else _s
    _tests[_name](_s) if _name in _tests else _fits(_whole_name, "^" + _patterns[_name.replace("Prefix", "")] + "$")
}
