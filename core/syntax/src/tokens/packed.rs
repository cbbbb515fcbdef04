//! Lists of small numbers in few bytes, which the cache copies whole.

use std::iter;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Numbers in LEB128.
#[derive(Debug, Clone, Default)]
pub(super) struct Packed(Box<[u8]>);

pub(super) struct Packer(Vec<u8>);

impl Packed {
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        let mut bytes = self.0.iter();
        iter::from_fn(move || {
            let (mut number, mut shift) = (0, 0);
            loop {
                let byte = *bytes.next()?;
                number |= u32::from(byte & 0x7f) << shift;
                if byte < 0x80 {
                    return Some(number);
                }
                shift += 7;
            }
        })
    }
}

impl Packer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    #[inline]
    pub fn push(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub fn finish(self) -> Packed {
        Packed(self.0.as_slice().into())
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytes.into()))
    }
}

/// For `#[serde(with)]`: tokens as one run of bytes.
pub(super) mod tokens {
    use super::{Deserialize, Deserializer, Serializer};
    use crate::tokens::Token;

    pub fn serialize<S: Serializer>(tokens: &[Token], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(Vec::from_iter(tokens.iter().map(|token| token.0.to_le_bytes())).as_flattened())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<[Token]>, D::Error> {
        let (words, _) = <&[u8]>::deserialize(deserializer)?.as_chunks();
        Ok(words.iter().map(|&word| Token(u32::from_le_bytes(word))).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_size_come_back() {
        let numbers = [0, 127, 128, 16_383, 16_384, 1 << 28, u32::MAX];
        let mut packer = Packer::with_capacity(0);
        numbers.into_iter().for_each(|number| packer.push(number));
        let stored = postcard::to_stdvec(&packer.finish()).unwrap();
        assert_eq!(Vec::from_iter(postcard::from_bytes::<Packed>(&stored).unwrap().numbers()), numbers);
    }
}
