_is_url = lambda _s: any -> any {
    _is_uri(_s) and not _regex.match(_s, r"#.*%(?![0-9a-fA-F]{2})")
}

# A URL is its text.
_url_parts = lambda _url: any -> any {
    _bare = _url.split("#")[0].split("?")[0]
    _scheme = _first_or_empty(_regex.findall(_bare, r"^[A-Za-z][-A-Za-z0-9+.]*:"))
    _rest = _tail(_bare, _len(_scheme))
    _authority = _first_or_empty(_regex.findall(_rest, r"^//[^/]*" if _scheme else r"^//(?!/)[^/]*"))
    _host = _unescaped(_authority.lstrip("/").split("@")[-1])
    {scheme = _scheme.rstrip(":").lower(), host = _host, hostname = _regex.replace(_regex.replace(_host, r":[0-9]*$", ""), r"^\[|\]$", ""), port = _first_or_empty(_regex.findall(_host, r"(?<=:)[0-9]*$")), path = _tail(_rest, _len(_authority.chars())) if _rest.startswith("/") or not _scheme else ""}
}

# The pieces of escaped text: whole UTF-8 sequences of %XX, and single characters.
_escapes = lambda _s: any -> any {
    _regex.findall(_s, r"(?is)%[0-7][0-9a-f]|%[cd][0-9a-f]%[89ab][0-9a-f]|%e[0-9a-f](?:%[89ab][0-9a-f]){2}|%f[0-4](?:%[89ab][0-9a-f]){3}|.")
}

# Up to KCL 0.12.3, `int` with a base panics.
_from_digits = lambda _numeral: any, _base: any -> any {
    _sum(["0123456789abcdef".find(_digit) * _base ** (_len(_numeral) - 1 - _place) for _place, _digit in _numeral.lower().chars()])
}

_bits = lambda _n: any, _width: any -> any {
    _tail(_bin(_n + 2 ** _width), 3)
}

_unescaped = lambda _s: any -> any {
    "".join([_decoded(_x) if _len(_x) > 1 and _x.startswith("%") else _x for _x in _escapes(_s)])
}

# By way of base64, since KCL has no function from a code to its character.
_decoded = lambda _sequence: any -> any {
    _all_bits = "".join([_bits(_from_digits(_x, 16), 8) for _x in _sequence.split("%") if _x])
    _alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
    _letters = "".join([_alphabet[_from_digits((_x + "00000")[:6:], 2)] for _x in _regex.findall(_all_bits, r".{1,6}")])
    _base64.decode(_letters + "=" * ((4 - _len(_letters) % 4) % 4))
}

_escaped = lambda _character: any -> any {
    _code = _ord(_character)
    _more = _len(_character) - 1
    _octets = [[0, 192, 224, 240][_more] + _code // 64 ** _more] + [128 + _code // 64 ** (_more - 1 - _i) % 64 for _i in _count_to(_more)]
    "".join(["%" + _tail(_hex(256 + _x), 3).upper() for _x in _octets])
}

_escaped_path = lambda _url: any -> any {
    _path = _url_parts(_url).path
    _path if _fits(_path, r"^[-A-Za-z0-9._~!$&'()*+,;=:@/%\[\]]*$") else "".join([_c if _fits(_c, r"[-A-Za-z0-9._~$&+,/:;=@]") else _escaped(_c) for _c in _unescaped(_path).chars()])
}

_query = lambda _url: any -> any {
    _terms = (_split_some(_url.split("#")[0], "?", 2) + [""])[1].replace("+", " ").split("&")
    _pairs = [[_unescaped(_y) for _y in _split_some(_x, "=", 2) + [""]] for _x in _terms if _x and not _regex.match(_x, r";|%(?![0-9a-fA-F]{2})")]
    _to_map([[_key, [_pair[1] for _pair in _pairs if _pair[0] == _key]] for _key in _distinct([_pair[0] for _pair in _pairs])])
}

# No zones, no leading zeros and no IPv4 mapped into IPv6.
_is_ip = lambda _s: any -> any {
    _fits(_s, r"^[0-9a-fA-F:.]+$") and _net.is_IP(_s) and not _ip(_s).startswith("0" * 80 + "1" * 16)
}

# An address is its 32 or 128 bits, as text.
_ip = lambda _s: any -> any {
    _halves = ["".join([_group_bits(_x) for _x in _half.split(":") if _x]) for _half in _s.split("::")]
    _halves[0] if _len(_halves) == 1 else _halves[0] + "0" * (128 - _len(_halves[0]) - _len(_halves[1])) + _halves[1]
}

_group_bits = lambda _group: any -> any {
    "".join([_bits(_whole(_y), 8) for _y in _group.split(".")]) if "." in _group else _bits(_from_digits(_group, 16), 16)
}

_ip_text = lambda _address: any -> any {
    ".".join([_str(_from_digits(_x, 2)) for _x in _regex.findall(_address, r".{8}")]) if _len(_address) == 32 else _ipv6_text(_address)
}

_ipv6_text = lambda _address: any -> any {
    _full = ":" + ":".join([_tail(_hex(_from_digits(_x, 2)), 2) for _x in _regex.findall(_address, r".{16}")]) + ":"
    _runs = [":0" * _n + ":" for _n in [8, 7, 6, 5, 4, 3, 2] if ":0" * _n + ":" in _full]
    _regex.replace(_full.replace(_runs[0], "::", 1) if _runs else _full, r"^:(?!:)|(?<!:):$", "")
}

_is_canonical_ip = lambda _s: any -> any {
    _ip_text(_ip(_s)) == _s
}

_ip_traits = lambda _address: any -> any {
    _is_v4 = _len(_address) == 32
    _unspecified = "1" not in _address
    _loopback = _address.startswith("01111111") if _is_v4 else _address == "0" * 127 + "1"
    _link_local = _address.startswith("1010100111111110" if _is_v4 else "1111111010")
    _multicast = _address.startswith("1110" if _is_v4 else "11111111")
    {family = 4 if _is_v4 else 6, unspecified = _unspecified, loopback = _loopback, link_local_unicast = _link_local, link_local_multicast = _fits(_address, r"^1110{21}" if _is_v4 else r"^1{8}....0010"), global_unicast = not (_unspecified or _loopback or _link_local or _multicast or _address == "1" * 32)}
}

_is_strict_cidr = lambda _s: any -> any {
    _fits(_s, r"^[^/]+/(0|[1-9][0-9]{0,2})$") and _is_ip(_s.split("/")[0]) and _cidr(_s).length <= _len(_cidr(_s).bits)
}

_cidr = lambda _s: any -> any {
    {bits = _ip(_s.split("/")[0]), length = _whole(_s.split("/")[1])}
}

_cidr_text = lambda _block: any -> any {
    _ip_text(_block.bits) + "/" + _str(_block.length)
}

_contains_ip = lambda _block: any, _address: any -> any {
    _len(_address) == _len(_block.bits) and _address.startswith(_substring(_block.bits, 0, _block.length))
}

_contains_cidr = lambda _block: any, _other: any -> any {
    _other.length >= _block.length and _contains_ip(_block, _other.bits)
}

_masked = lambda _block: any -> any {
    {bits = _substring(_block.bits, 0, _block.length) + "0" * (_len(_block.bits) - _block.length), length = _block.length}
}
