//! The functions on strings. Offsets count characters.

use regex::Regex;

use super::{
    formatting::{formatted, quoted},
    machine::{Meter, NO_OVERLOAD, Result, STEP, error},
    value::Val,
};
use crate::{cel::Function as F, evaluate::re2};

use Val::{Int, Str};

pub fn call<'v>(function: F, text: &str, rest: &[Val<'v>], pattern: Option<&Regex>, meter: &Meter) -> Result<Val<'v>> {
    if !matches!(function, F::StartsWith | F::EndsWith | F::CharAt) {
        meter.charge(text.len() / 4)?;
    }
    let offset = |at: i64| {
        let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
        usize::try_from(at).ok().and_then(|at| offsets.nth(at)).ok_or(error("an index is out of range"))
    };
    let most = |rest: &[Val]| match rest {
        [] => Ok(usize::MAX),
        [Int(most)] => Ok(usize::try_from(*most).unwrap_or(usize::MAX)),
        _ => Err(NO_OVERLOAD),
    };
    Ok(match (function, rest) {
        (F::Contains, [Str(part)]) => text.contains(&**part).into(),
        (F::StartsWith, [Str(part)]) => text.starts_with(&**part).into(),
        (F::EndsWith, [Str(part)]) => text.ends_with(&**part).into(),
        (F::Trim, []) => text.trim().to_owned().into(),
        (F::LowerAscii, []) => text.to_ascii_lowercase().into(),
        (F::UpperAscii, []) => text.to_ascii_uppercase().into(),
        (F::Reverse, []) => text.chars().rev().collect::<String>().into(),
        (F::CharAt, [Int(at)]) => text[offset(*at)?..].chars().take(1).collect::<String>().into(),
        (F::Substring, [Int(from)]) => text[offset(*from)?..].to_owned().into(),
        (F::Substring, [Int(from), Int(to)]) => {
            text.get(offset(*from)?..offset(*to)?).ok_or(error("a range ends before it starts"))?.to_owned().into()
        }
        (F::IndexOf | F::LastIndexOf, [Str(part)]) => {
            let found = if function == F::IndexOf { text.find(&**part) } else { text.rfind(&**part) };
            found.map_or(Int(-1), |at| Val::count(text[..at].chars().count()))
        }
        (F::IndexOf | F::LastIndexOf, [Str(part), Int(at)]) => {
            Int(search_from(text, part, *at, function == F::IndexOf)?)
        }
        (F::Replace, [Str(old), Str(new), rest @ ..]) => {
            meter.charge(text.matches(&**old).take(most(rest)?).count().saturating_mul(new.len()) / 4)?;
            text.replacen(&**old, new, most(rest)?).into()
        }
        (F::Split, [Str(separator), rest @ ..]) => {
            meter.charge(text.len())?;
            let parts: Vec<&str> = match &**separator {
                "" => {
                    let starts: Vec<usize> =
                        text.char_indices().map(|(at, _)| at).take(most(rest)?).chain([text.len()]).collect();
                    starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect()
                }
                separator => text.splitn(most(rest)?, separator).collect(),
            };
            Val::list(parts.into_iter().map(|part| part.to_owned().into()))
        }
        (F::StringsQuote, []) => quoted(text).into(),
        (F::Format, [Val::List(values)]) => formatted(text, values, meter)?.into(),
        (F::Matches | F::Find | F::FindAll, [Str(source), rest @ ..]) => {
            meter.charge(text.len() * source.len() / 16)?;
            let computed;
            let pattern = match pattern {
                Some(constant) => constant,
                None => {
                    meter.charge(source.len() * STEP)?;
                    computed = re2::compile(source).map_err(error)?;
                    &computed
                }
            };
            let mut found = pattern.find_iter(text).map(|one| one.as_str().to_owned());
            match function {
                F::Matches => pattern.is_match(text).into(),
                F::Find => found.next().unwrap_or_default().into(),
                _ => Val::list(found.take(most(rest)?).map(Val::from)),
            }
        }
        _ => return Err(NO_OVERLOAD),
    })
}

fn search_from(text: &str, part: &str, at: i64, is_forward: bool) -> Result<i64> {
    let mut starts = (0..)
        .zip(text.char_indices())
        .filter(|(_, (offset, _))| text[*offset..].starts_with(part))
        .map(|(index, _)| index);
    let found = match at {
        _ if part.is_empty() => Some(at),
        ..0 => return Err(error("an index is out of range")),
        _ if is_forward => starts.find(|index| *index >= at),
        _ => starts.take_while(|index| *index <= at).last().filter(|_| at < text.chars().count() as i64),
    };
    Ok(found.unwrap_or(-1))
}
