//! Bytes to text, whichever editor saved them.

use encoding_rs::{Encoding, WINDOWS_1252};

pub const MAX_FILE_BYTES: usize = 256 << 20;

/// Reads UTF-8, UTF-16 with a BOM, or Windows-1252. The error says why the bytes are not text.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err("it is larger than the limit of 256 MiB".to_owned());
    }
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, bom)) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[bom..])
            .ok_or_else(|| {
                format!("it is marked as {} but is damaged; save it again as UTF-8", encoding.name())
            })?
            .into_owned(),
        None => unmarked(bytes)?,
    };
    if text.contains('\0') {
        return Err("it is not a text file (if it is UTF-16, save it as UTF-8)".to_owned());
    }
    Ok(normalize_line_ends(text))
}

fn unmarked(bytes: &[u8]) -> Result<String, String> {
    let error = match std::str::from_utf8(bytes) {
        Ok(text) => return Ok(text.to_owned()),
        Err(error) => error,
    };
    // Windows-1252 seldom forms UTF-8 by accident, so a file with much of both is a mixture.
    let (mut utf8, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        utf8 += chunk.valid().chars().filter(|letter| !letter.is_ascii()).count();
        stray += chunk.invalid().len();
    }
    if utf8 >= stray && !bytes.contains(&0) {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        return Err(format!(
            "it is UTF-8, but line {line} is in another encoding; retype that line's accents"
        ));
    }
    Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned())
}

/// Makes every line end in `\n`, and drops a BOM and the end-of-file mark of old editors.
pub fn normalize_line_ends(text: String) -> String {
    let bare = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    if bare.len() == text.len() && !text.contains('\r') {
        return text;
    }
    bare.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let saved: [&[u8]; 5] = [
            "é\nb".as_bytes(),
            b"\xef\xbb\xbf\xc3\xa9\r\nb",
            b"\xe9\rb",
            b"\xff\xfe\xe9\0\n\0b\0",
            b"\xfe\xff\0\xe9\0\n\0b",
        ];
        for bytes in saved {
            assert_eq!(decode(bytes).unwrap(), "é\nb");
        }
    }

    #[test]
    fn binary_and_mixed_files_are_refused() {
        assert!(decode(b"PK\0\x01").unwrap_err().contains("not a text file"));
        assert!(decode(b"\xc3\xa9\xc3\xa9\n\xe9").unwrap_err().contains("line 2"));
    }
}
