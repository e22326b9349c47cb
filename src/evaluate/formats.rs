//! Formats, with the meaning that the API server's Go code gives them.

use std::{
    net::{IpAddr, Ipv6Addr},
    sync::LazyLock,
};

use regex::Regex;
use serde_json::Value;

use crate::model::Format;

/// Whether the text matches a pattern of ours, which is compiled on first use.
macro_rules! fits {
    ($text:expr, $pattern:expr) => {{
        static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&$pattern).ok());
        PATTERN.as_ref().is_some_and(|pattern| pattern.is_match($text))
    }};
}

const DATE: &str = "([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|\
    ([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)";
const SPACE: &str = r"[\t\n\f\r ]*";

pub fn holds(format: Format, value: &Value) -> bool {
    match value {
        Value::String(text) => is(format, text),
        Value::Number(number) if format == Format::Int32 => {
            number.as_f64().is_some_and(|n| (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&n))
        }
        _ => true,
    }
}

pub fn is(format: Format, text: &str) -> bool {
    let digit = |at: usize| text.bytes().filter(|byte| *byte != b'-').nth(at).unwrap_or_default();
    let is_uuid = |version: u8| is(Format::Uuid, text) && digit(12) == version;
    match format {
        Format::Int32 => true,
        Format::Quantity => {
            !text.is_empty() && fits!(text, r"^ *[+-]?[0-9]*(\.[0-9]*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)? *$")
        }
        Format::GoBytes => is_base64(&text.replace(['\n', '\r'], "")),
        Format::GoTime => fits!(
            text,
            format!("^{DATE}T([01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.,][0-9]+)?(Z|[+-]([01][0-9]|2[0-4]):([0-5][0-9]|60))$")
        ),
        Format::BsonObjectId => text.len() == 24 && text.bytes().all(|byte| byte.is_ascii_hexdigit()),
        Format::Byte => !text.is_empty() && is_base64(text),
        Format::Cidr => text.split_once('/').is_some_and(|(address, length)| {
            let most = if address.contains(':') { 128 } else { 32 };
            is_sloppy_ip(address) && !length.starts_with('+') && length.parse::<u32>().is_ok_and(|length| length <= most)
        }),
        Format::CreditCard => is_credit_card(text),
        Format::Date => fits!(text, format!("^{DATE}$")),
        Format::DateTime => fits!(
            text,
            format!(r"^{DATE}[Tt]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([^Tt\n][0-9]+)?([Zz]|[+-][0-9]{{2}}:[0-9]{{2}})([Tt](?s:.*))?$")
        ),
        // Go's form, or any text that holds a number and a unit's name.
        Format::Duration => {
            fits!(text, r"^[+-]?(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$")
                || fits!(text, format!("[0-9]{SPACE}(?i:nano|micro|milli|sec|min|hour|day|week|(ns|us|µs|ms|s|m|h|hr|d|w|wk)($|[^a-zµ]))"))
        }
        Format::Email => fits!(text, email()),
        Format::HexColor => fits!(text, "^#?([0-9a-fA-F]{3}){1,2}$"),
        Format::Hostname => {
            text.len() <= 255
                && text.split('.').all(|label| label.len() <= 63)
                && fits!(text, r"^([@](-?[@]*)?|([@]([-@]*[@])?\.)+\pL{2,})$".replace('@', r"0-9\p{S}\p{L}"))
        }
        Format::Ipv4 => text.contains('.') && is_sloppy_ip(text),
        Format::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
        Format::Isbn => is(Format::Isbn10, text) || is(Format::Isbn13, text),
        Format::Isbn10 => {
            fits!(text, r"^([-\t\n\f\r ]*[0-9]){9}[-\t\n\f\r ]*[0-9X][-\t\n\f\r ]*$")
                && digits(text).zip(1..).map(|(digit, place)| digit * place).sum::<u32>() % 11 == 0
        }
        Format::Isbn13 => {
            fits!(text, r"^([-\t\n\f\r ]*[0-9]){13}[-\t\n\f\r ]*$")
                && digits(text).zip([1, 3].repeat(7)).map(|(digit, weight)| digit * weight).sum::<u32>() % 10 == 0
        }
        Format::Mac => fits!(
            text,
            r"^(HH((:HH){5}|(:HH){7}|(:HH){19}|(-HH){5}|(-HH){7}|(-HH){19})|HHHH((\.HHHH){2,3}|(\.HHHH){9})|(HH){6}|(HH){8}|(HH){20})$"
                .replace('H', "[0-9a-fA-F]")
        ),
        Format::RgbColor => fits!(
            text,
            r"^rgb\(_N_,_N_,_N_\)$".replace('N', "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])").replace('_', SPACE)
        ),
        Format::Ssn => fits!(text, "^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$"),
        Format::Uri => is_request_uri(text),
        Format::Uuid => fits!(text, "^[0-9a-fA-F]{8}(-?[0-9a-fA-F]{4}){3}-?[0-9a-fA-F]{12}$"),
        Format::Uuid3 => is_uuid(b'3'),
        Format::Uuid4 => is_uuid(b'4') && b"89abAB".contains(&digit(16)),
        Format::Uuid5 => is_uuid(b'5') && b"89abAB".contains(&digit(16)),
    }
}

fn is_base64(text: &str) -> bool {
    let letters = text.trim_end_matches('=');
    text.len().is_multiple_of(4)
        && text.len() - letters.len() <= 2
        && letters.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

/// As Go parsed addresses before 1.17, with leading zeros.
pub fn is_sloppy_ip(text: &str) -> bool {
    let trimmed = text.split_inclusive([':', '.']).map(|part| {
        let digits = part.trim_end_matches([':', '.']).len();
        &part[(part.len() - part.trim_start_matches('0').len()).min(digits.saturating_sub(1))..]
    });
    trimmed.collect::<String>().parse::<IpAddr>().is_ok()
}

fn digits(text: &str) -> impl DoubleEndedIterator<Item = u32> {
    text.chars().filter_map(|c| if c == 'X' { Some(10) } else { c.to_digit(10) })
}

fn is_credit_card(text: &str) -> bool {
    let number: String = text.chars().filter(char::is_ascii_digit).collect();
    let luhn = |(place, digit): (usize, u32)| if place % 2 == 0 { digit } else { digit * 2 % 10 + digit / 5 };
    fits!(
        &number,
        "^(4.{12}(...)?|5[1-5].{14}|6(011|5..).{12}|3[47].{13}|3(0[0-5]|[68].).{11}|(2131|1800|35...).{11})$"
    ) && digits(&number).rev().enumerate().map(luhn).sum::<u32>() % 10 == 0
}

/// What Go's ParseRequestURI takes: an absolute URL or an absolute path. It skips what precedes a host's last `[`.
fn is_request_uri(text: &str) -> bool {
    let authority = text.split_once(':').and_then(|(_, rest)| rest.strip_prefix("//")?.split(['/', '?']).next());
    let bracketed = authority.filter(|_| !text.starts_with('/')).and_then(|authority| authority.rsplit_once('['));
    !text.bytes().any(|byte| byte.is_ascii_control())
        && bracketed.is_none_or(|(_, rest)| rest.split([']', '%']).next().is_some_and(|host| is(Format::Ipv6, host)))
        && (text == "*" || fits!(text, request_uri()))
}

fn request_uri() -> String {
    let (scheme, escape) = ("[A-Za-z][-A-Za-z0-9+.]*:", "%[0-9a-fA-F]{2}");
    let user = format!("(([-A-Za-z0-9._~!$&'()*+,;=:@]|{escape})*@)?");
    let name = r"([-A-Za-z0-9._~!$&'()*+,;=<>\x22\]]|[^\x00-\x7f]|%[89a-fA-F][0-9a-fA-F]|%25)";
    let host = format!(r"([^/?@]*\[[0-9a-fA-F:.]*(%25[-A-Za-z0-9._~%]+)?\](:[0-9]*)?|({name}|:)*:[0-9]*|{name}*)");
    let path = format!("([^?%]|{escape})*");
    format!(r"^(/{path}|{scheme}([^/?][^?]*|/(([^/?%]|{escape}){path})?|//{user}{host}(/{path})?)?)(\?.*)?$")
}

/// What Go's ParseAddress takes: an address, with or without a name.
fn email() -> String {
    let atom = r"[^\x00-\x20\x7f()<>\[\]:;@\\,.\x22]";
    let dotted = format!(r"{atom}+(\.{atom}+)*");
    let quoted = r"\x22([^\x00-\x08\x0a-\x1f\x7f\x22\\]|\\[^\x00-\x08\x0a-\x1f\x7f])";
    let address = format!(r"({dotted}|{quoted}+\x22)@[ \t]*({dotted}|\[[0-9a-fA-F:.]+\])");
    let name = format!(r"(({atom}|\.|{quoted}*\x22)[ \t]*)");
    // Balanced to two levels. Deeper comments pass as they are.
    let comments = r"([ \t]|\(([^()\\]|\\.|\(([^()\\]|\\.|\(.*\))*\))*\))*";
    let mailbox = format!(r"({address}|({name}+{comments})?<[ \t]*{address}>){comments}");
    format!(r"^[ \t]*({mailbox}|{name}+:[ \t]*{mailbox};{comments})$")
}
