//! Kubernetes' quantities, such as `500m` and `2Gi`.

use std::{cmp::Ordering, fmt};

use serde_json::Value;

use super::formats;
use crate::model::Format;

const DECIMAL_SUFFIXES: &str = "num kMGTPE";
const BINARY_SUFFIXES: &str = "KMGTPE";

/// `digits` times ten to the `exponent`, as the server holds it. It displays as the server spells it.
#[derive(Clone, Copy)]
pub struct Quantity {
    digits: i128,
    exponent: i64,
    /// Whether the server holds it as an integer, which depends on how it was written.
    is_exact: bool,
    notation: Notation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Notation {
    Binary,
    Decimal,
    Exponent,
}

impl From<i64> for Quantity {
    fn from(whole: i64) -> Self {
        Self { digits: whole.into(), exponent: 0, is_exact: true, notation: Notation::Exponent }
    }
}

impl Quantity {
    /// In an object it may be a number, and may have spaces around it.
    pub fn of(value: &Value) -> Option<Self> {
        Self::parse(value.as_str().map_or_else(|| value.to_string(), str::to_owned).trim())
    }

    /// What is finer than a billionth is rounded up.
    pub fn parse(text: &str) -> Option<Self> {
        if text.contains(' ') || !formats::is(Format::Quantity, text) {
            return None;
        }
        let unsigned = text.trim_start_matches(['+', '-']);
        let (number, suffix) = unsigned.split_at(unsigned.find(char::is_alphabetic).unwrap_or(unsigned.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let steps = suffix
            .strip_suffix('i')
            .and_then(|letter| BINARY_SUFFIXES.find(letter))
            .map_or(0, |index| index as u32 + 1);
        let (power, notation) = match DECIMAL_SUFFIXES.find(suffix) {
            _ if steps > 0 => (0, Notation::Binary),
            _ if suffix.is_empty() => (0, Notation::Decimal),
            Some(index) => (3 * index as i64 - 9, Notation::Decimal),
            None => (suffix[1..].parse::<i32>().ok()?.into(), Notation::Exponent),
        };
        let kept = &fraction[..fraction.len().min(27)];
        let digits =
            format!("0{whole}{kept}").parse::<i128>().unwrap_or(i128::MAX).saturating_mul(1024_i128.pow(steps));
        let precision = whole.trim_start_matches('0').len().max(1) + fraction.len();
        let is_exact = match steps {
            0 => precision <= 18 && power >= fraction.len() as i64,
            _ => fraction.is_empty() && precision + steps as usize * 3 < 15,
        };
        let mut size = Self { digits, exponent: power - kept.len() as i64, is_exact, notation };
        if size.exponent < -9 {
            let scale = ten_to(-9 - size.exponent);
            (size.digits, size.exponent) = (digits / scale + i128::from(digits % scale != 0), -9);
        }
        if steps > 0 && size.compare(i64::MAX.into()).is_gt() {
            (size.digits, size.exponent) = (i64::MAX.into(), 0);
        }
        Some(Self { digits: if text.starts_with('-') { -size.digits } else { size.digits }, ..size })
    }

    pub fn sign(self) -> i64 {
        self.digits.signum() as i64
    }

    pub fn is_whole(self) -> bool {
        self.digits % ten_to(-self.exponent) == 0
    }

    pub(super) fn integer(self) -> Option<i64> {
        self.digits_at(0).try_into().ok().filter(|_| self.is_exact)
    }

    /// The server multiplies two doubles, so `700m` is a little over 0.7.
    pub(super) fn approximate(self) -> f64 {
        self.digits as f64 * format!("1e{}", self.exponent).parse().unwrap_or(f64::INFINITY)
    }

    pub fn compare(self, other: Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        self.digits_at(exponent).cmp(&other.digits_at(exponent))
    }

    pub(super) fn plus(self, other: Self, is_negated: bool) -> Self {
        let exponent = self.exponent.min(other.exponent);
        let more = other.digits_at(exponent).saturating_mul(if is_negated { -1 } else { 1 });
        Self {
            digits: self.digits_at(exponent).saturating_add(more),
            exponent,
            is_exact: self.is_exact && other.is_exact,
            ..self
        }
    }

    fn digits_at(self, exponent: i64) -> i128 {
        self.digits.saturating_mul(ten_to(self.exponent - exponent)) / ten_to(exponent - self.exponent)
    }
}

/// 1 for a negative power.
fn ten_to(power: i64) -> i128 {
    10_i128.saturating_pow(power.clamp(0, 40) as u32)
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mut digits, mut exponent, .. } = *self;
        if digits == 0 {
            return f.write_str("0");
        } else if self.notation == Notation::Binary && self.is_whole() && self.digits_at(0).abs() >= 1024 {
            let steps = (self.digits_at(0).trailing_zeros() as usize / 10).min(BINARY_SUFFIXES.len());
            let suffix = steps.checked_sub(1).map(|index| format!("{}i", &BINARY_SUFFIXES[index..=index]));
            return write!(f, "{}{}", self.digits_at(0) >> (10 * steps), suffix.unwrap_or_default());
        }
        while digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        let (digits, exponent) =
            (digits.saturating_mul(ten_to(exponent.rem_euclid(3))), exponent - exponent.rem_euclid(3));
        let suffix = usize::try_from(exponent / 3 + 3).ok().and_then(|index| DECIMAL_SUFFIXES.get(index..=index));
        match suffix.filter(|_| self.notation != Notation::Exponent || exponent == 0) {
            Some(suffix) => write!(f, "{digits}{}", suffix.trim()),
            None => write!(f, "{digits}e{exponent}"),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_quantity_is_spelled_as_the_server_spells_it() {
        for (written, spelled) in [
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            ("0.5", "500m"),
            ("1000m", "1"),
            ("1500", "1500"),
            ("2000", "2k"),
            ("12e2", "1200"),
            ("1e6", "1e6"),
            ("0.5Ki", "512"),
        ] {
            assert_eq!(super::Quantity::parse(written).unwrap().to_string(), spelled);
        }
    }
}
