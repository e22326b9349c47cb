//! URLs as Go reads them, and addresses.

use std::net::IpAddr;

use indexmap::IndexMap;
use ipnet::IpNet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::{
    machine::{NO_OVERLOAD, Result, error},
    named_formats,
    value::{Map, Val},
};
use crate::{cel::Function as F, evaluate::formats, model::Format};

use Val::{Bool, Cidr, Int, Ip, Str};

pub fn call<'v>(function: F, arguments: &[Val<'v>]) -> Result<Val<'v>> {
    Ok(match (function, arguments) {
        (F::IsUrl, [Str(text)]) => Bool(formats::is(Format::Uri, text)),
        (F::Url, [Str(text)])
            if formats::is(Format::Uri, text) && text.split_once('#').is_none_or(|(_, end)| is_escaped_well(end)) =>
        {
            Val::Url(text.split('#').next().unwrap_or_default().into())
        }
        (F::Url, [Str(_)]) => return Err(error("it is no URL")),
        (_, [Val::Url(url)]) => url_part(function, url)?,

        (F::IsIp, [Str(text)]) => Bool(address(text).is_ok()),
        (F::Ip, [Str(text)]) => Ip(address(text)?),
        (F::IpIsCanonical, [Str(text)]) => Bool(address(text)?.to_string() == *text),
        (F::Family, [Ip(ip)]) => Int(if ip.is_ipv4() { 4 } else { 6 }),
        (F::IsUnspecified, [Ip(ip)]) => Bool(ip.is_unspecified()),
        (F::IsLoopback, [Ip(ip)]) => Bool(ip.is_loopback()),
        (F::IsLinkLocalUnicast, [Ip(ip)]) => Bool(is_link_local(ip)),
        (F::IsLinkLocalMulticast, [Ip(IpAddr::V4(ip))]) => Bool(ip.octets().starts_with(&[224, 0, 0])),
        (F::IsLinkLocalMulticast, [Ip(IpAddr::V6(ip))]) => Bool(ip.segments()[0] & 0xff0f == 0xff02),
        (F::IsGlobalUnicast, [Ip(ip)]) => Bool(
            !(ip.is_unspecified()
                || ip.is_loopback()
                || ip.is_multicast()
                || is_link_local(ip)
                || *ip == IpAddr::from([255; 4])),
        ),

        (F::IsCidr, [Str(text)]) => Bool(block(text).is_ok()),
        (F::Cidr, [Str(text)]) => Cidr(block(text)?),
        (F::Ip, [Cidr(net)]) => Ip(net.addr()),
        (F::Masked, [Cidr(net)]) => Cidr(net.trunc()),
        (F::PrefixLength, [Cidr(net)]) => Int(net.prefix_len().into()),
        (F::ContainsIp, [Cidr(net), Ip(ip)]) => Bool(net.contains(ip)),
        (F::ContainsIp, [Cidr(net), Str(text)]) => Bool(net.contains(&address(text)?)),
        (F::ContainsCidr, [Cidr(net), Cidr(other)]) => Bool(net.contains(other)),
        (F::ContainsCidr, [Cidr(net), Str(text)]) => Bool(net.contains(&block(text)?)),

        (F::FormatNamed, [Str(name)]) => Val::optional(name.parse().ok().map(Val::Format)),
        (F::Validate, [Val::Format(format), Str(text)]) => {
            let complaints = named_formats::complaints(*format, text);
            Val::optional((!complaints.is_empty()).then(|| Val::list(complaints.into_iter().map(Val::from))))
        }
        _ => return Err(NO_OVERLOAD),
    })
}

/// No zones, no leading zeros and no IPv4 mapped into IPv6.
fn address(text: &str) -> Result<IpAddr> {
    text.parse().ok().filter(|ip: &IpAddr| *ip == ip.to_canonical()).ok_or(error("it is no IP address"))
}

fn block(text: &str) -> Result<IpNet> {
    let (ip, digits) = text.split_once('/').unwrap_or_default();
    let length = digits.parse::<u8>().ok().filter(|length| length.to_string() == digits);
    length.and_then(|length| IpNet::new(address(ip).ok()?, length).ok()).ok_or(error("it is no CIDR block"))
}

fn is_link_local(ip: &IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    }
}

fn is_escaped_well(text: &str) -> bool {
    text.split('%').skip(1).all(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2)
}

fn url_part<'v>(function: F, url: &str) -> Result<Val<'v>> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (bare, query) = url.split_once('?').unwrap_or((url, ""));
    let (scheme, rest) = bare.split_once(':').filter(|_| !bare.starts_with('/')).unwrap_or(("", bare));
    let (authority, path) = match rest.strip_prefix("//") {
        Some(after) if !(scheme.is_empty() && after.starts_with('/')) => {
            after.split_at(after.find('/').unwrap_or(after.len()))
        }
        _ => ("", if rest.starts_with('/') || scheme.is_empty() { rest } else { "" }),
    };
    let host = decoded(authority.rsplit('@').next().unwrap_or_default());
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.bytes().all(|byte| byte.is_ascii_digit()));
    let (name, port) = with_port.unwrap_or((&host, ""));
    Ok(match function {
        F::GetScheme => scheme.to_lowercase().into(),
        F::GetHost => host.clone().into(),
        F::GetHostname => {
            name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name).to_owned().into()
        }
        F::GetPort => port.to_owned().into(),
        F::GetEscapedPath => escaped_path(path).into(),
        F::GetQuery => {
            let mut all: IndexMap<String, Vec<Val>> = IndexMap::new();
            for term in query
                .replace('+', " ")
                .split('&')
                .filter(|term| !term.is_empty() && !term.contains(';') && is_escaped_well(term))
            {
                let (key, value) = term.split_once('=').unwrap_or((term, ""));
                all.entry(decoded(key)).or_default().push(decoded(value).into());
            }
            Val::Map(Map::Made(all.into_iter().map(|(key, values)| (key.into(), Val::list(values))).collect()))
        }
        _ => return Err(NO_OVERLOAD),
    })
}

/// As it was written, if that is a valid way to write it.
fn escaped_path(path: &str) -> String {
    static ESCAPED: AsciiSet = {
        let (mut set, mut kept) = (NON_ALPHANUMERIC.remove(b'-'), b"._~$&+,/:;=@".as_slice());
        while let [byte, rest @ ..] = kept {
            (set, kept) = (set.remove(*byte), rest);
        }
        set
    };
    if path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/%[]".contains(&byte)) {
        return path.to_owned();
    }
    percent_encode(&percent_decode_str(path).collect::<Vec<u8>>(), &ESCAPED).to_string()
}
