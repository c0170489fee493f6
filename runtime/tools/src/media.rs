//! Images, PDFs and attached files. One that a provider refuses would fail every later request of its session, so
//! each is checked before it joins a conversation.

use std::path::Path;

use base64::{Engine, prelude::BASE64_STANDARD};
use imagesize::ImageType;
use memchr::memmem;
use snaffle_core::{Block, Document, Error, File, Image, Result, resolve_path, text_block};

use crate::files::{
    disk::Opened,
    text::{Decoded, with_lf},
};

pub(crate) const PDF: &str = "application/pdf";

/// The largest image: 5 MB once in base64, which is the lowest limit among the providers.
pub const MAX_IMAGE_BYTES: usize = (5 << 20) / 4 * 3;
/// The longest side of an image, in pixels.
pub const MAX_IMAGE_SIDE: usize = 8000;
/// The largest PDF.
pub const MAX_PDF_BYTES: usize = 20 << 20;
/// The largest text file that a prompt may attach.
pub const MAX_TEXT_BYTES: usize = 4 << 20;

/// The text, image or document that a prompt's file holds. The program named it, so it may be anywhere. This blocks.
pub fn load(file: &File, cwd: &Path) -> Result<Block> {
    let failed = |why: String| Error::invalid(format!("cannot attach {}: {why}", file.path));
    let bytes = resolve_path(cwd, file.path.as_ref()).and_then(|path| Opened::at(&path)?.bytes(MAX_PDF_BYTES as u64));
    let bytes = bytes.map_err(|error| failed(error.to_string()))?;
    if let Some(block) = block_of(file.path.as_ref(), &bytes) {
        return block.map_err(failed);
    }
    let decoded = Decoded::new(&bytes);
    if decoded.is_binary() {
        return Err(failed("it is not text, a PDF, or a PNG, JPEG, GIF or WebP image".into()));
    }
    within(bytes.len(), MAX_TEXT_BYTES, "attach a part, or let the agent read it").map_err(failed)?;
    Ok(text_block(format!("<file path={:?}>\n{}\n</file>", file.path, with_lf(&decoded.text).trim_end_matches('\n'))))
}

/// Refuses an image or document that is damaged or too large, and corrects its media type. Other blocks pass.
pub fn check(block: &mut Block) -> Result<()> {
    let (what, data, media_type, limit, check): (_, _, _, _, fn(&[u8]) -> _) = match block {
        Block::Image(image) => ("image", &mut image.data, &mut image.media_type, MAX_IMAGE_BYTES, check_image),
        Block::Document(pdf) => ("document", &mut pdf.data, &mut pdf.media_type, MAX_PDF_BYTES, check_pdf),
        _ => return Ok(()),
    };
    let failed = |why: String| Error::invalid(format!("cannot use the {what}: {why}"));
    // Many encoders wrap their lines, and providers do not accept that.
    if data.contains('\n') {
        data.retain(|character| !character.is_ascii_whitespace());
    }
    within((data.len() / 4 * 3).saturating_sub(2), limit, "make it smaller").map_err(failed)?;
    let bytes = BASE64_STANDARD.decode(&data).map_err(|error| failed(format!("its data is not base64 ({error})")))?;
    *media_type = check(&bytes).map_err(failed)?.into();
    Ok(())
}

/// The block for a file that is an image or a PDF by its content; `None` for any other.
pub(crate) fn block_of(path: &Path, bytes: &[u8]) -> Option<Result<Block, String>> {
    let data = || BASE64_STANDARD.encode(bytes);
    if bytes.starts_with(b"%PDF-") {
        let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
        return Some(check_pdf(bytes).map(|kind| Document { media_type: kind.into(), data: data(), name }.into()));
    }
    // A text file can begin with "GIF8" too.
    image_type(bytes).filter(|_| std::str::from_utf8(bytes).is_err())?;
    Some(check_image(bytes).map(|kind| Image { media_type: kind.into(), data: data() }.into()))
}

/// The media type, and whether the file reaches its end.
fn image_type(bytes: &[u8]) -> Option<(&'static str, bool)> {
    Some(match imagesize::image_type(bytes).ok()? {
        ImageType::Png => ("image/png", png_is_whole(bytes).is_some()),
        ImageType::Jpeg => ("image/jpeg", jpeg_is_whole(bytes).is_some()),
        ImageType::Gif => ("image/gif", bytes.iter().rfind(|byte| **byte != 0) == Some(&b';')),
        ImageType::Webp => {
            ("image/webp", u32::from_le_bytes(*bytes.get(4..)?.first_chunk()?) as usize + 8 <= bytes.len())
        }
        _ => return None,
    })
}

fn check_image(bytes: &[u8]) -> Result<&'static str, String> {
    within(bytes.len(), MAX_IMAGE_BYTES, "scale the image down")?;
    let (media_type, whole) = image_type(bytes).ok_or("it is not a PNG, JPEG, GIF or WebP image")?;
    let size = imagesize::blob_size(bytes).ok().filter(|size| whole && size.width > 0 && size.height > 0);
    let imagesize::ImageSize { width, height } = size.ok_or("the image is corrupt or cut short")?;
    if width.max(height) > MAX_IMAGE_SIDE {
        return Err(format!("it is {width}x{height} pixels, over the limit of {MAX_IMAGE_SIDE} a side; scale it down"));
    }
    Ok(media_type)
}

/// Follows the chunks to the last, checking each one's CRC.
fn png_is_whole(bytes: &[u8]) -> Option<()> {
    let (mut rest, mut has_pixels) = (bytes.strip_prefix(b"\x89PNG\r\n\x1a\n")?, false);
    loop {
        let (length, after) = rest.split_first_chunk()?;
        let (chunk, after) = after.split_at_checked(u32::from_be_bytes(*length) as usize + 4)?;
        rest = after.strip_prefix(&crc32fast::hash(chunk).to_be_bytes())?;
        has_pixels |= chunk.starts_with(b"IDAT");
        if chunk.starts_with(b"IEND") {
            return has_pixels.then_some(());
        }
    }
}

/// Steps over the headers, whose thumbnail has an end mark of its own, and looks for the end of the picture.
fn jpeg_is_whole(bytes: &[u8]) -> Option<usize> {
    let mut rest = bytes.get(2..)?;
    loop {
        rest = match rest {
            [0xff, 0xda, picture @ ..] => return memmem::find(picture, b"\xff\xd9"),
            [0xff, 0xff, ..] => &rest[1..],
            [0xff, _, high, low, ..] => rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..)?,
            _ => return None,
        };
    }
}

fn check_pdf(bytes: &[u8]) -> Result<&'static str, String> {
    within(bytes.len(), MAX_PDF_BYTES, "split the PDF")?;
    if !bytes.starts_with(b"%PDF-") {
        return Err("it is not a PDF; send other files as text".into());
    }
    if memmem::rfind(&bytes[bytes.len().saturating_sub(4096)..], b"%%EOF").is_none() {
        return Err("the PDF is corrupt or cut short".into());
    }
    let names_a_key = |at: usize| matches!(bytes[at + 8..].trim_ascii_start(), [b'0'..=b'9' | b'<', ..]);
    if memmem::find_iter(bytes, b"/Encrypt").any(names_a_key) {
        return Err("the PDF is encrypted; save a copy without a password".into());
    }
    Ok(PDF)
}

fn within(size: usize, limit: usize, fix: &str) -> Result<(), String> {
    if size <= limit { Ok(()) } else { Err(format!("it has {size} bytes, over the limit of {limit}; {fix}")) }
}
