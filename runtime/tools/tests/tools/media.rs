//! Images, PDFs and attachments.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::json;
use snaffle_core::{Block, Document, File, Image, text_block};
use snaffle_tools::media::{self, MAX_IMAGE_BYTES};

use crate::{Project, saved_forms};

const PNG: &[u8] = include_bytes!("../fixtures/red.png");
const IMAGES: [(&str, &[u8]); 4] = [
    ("image/png", PNG),
    ("image/jpeg", include_bytes!("../fixtures/red.jpg")),
    ("image/gif", include_bytes!("../fixtures/red.gif")),
    ("image/webp", include_bytes!("../fixtures/red.webp")),
];
const PDF: &str = "%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n";

fn image(media_type: &str, bytes: &[u8]) -> Block {
    Image { media_type: media_type.into(), data: BASE64_STANDARD.encode(bytes) }.into()
}

fn problem(mut block: Block) -> String {
    media::check(&mut block).unwrap_err().to_string()
}

#[tokio::test]
async fn an_image_is_known_by_its_content_and_never_passes_cut_short() {
    let project = Project::new();
    for (media_type, bytes) in IMAGES {
        project.put("wrong.png", bytes);
        let reply = project.call("read", json!({"file_path": "wrong.png"})).await.unwrap();
        assert_eq!(reply.content, [image(media_type, bytes)]);
        let mut mislabelled = image("image/bmp", bytes);
        media::check(&mut mislabelled).unwrap();
        assert_eq!(mislabelled, image(media_type, bytes));
        for length in 0..bytes.len() {
            assert!(media::check(&mut image(media_type, &bytes[..length])).is_err(), "{media_type} cut at {length}");
        }
    }
    project.put("cut.png", &PNG[..PNG.len() - 5]);
    project.fails("read", json!({"file_path": "cut.png"}), "corrupt").await;
}

#[test]
fn a_block_that_a_provider_would_refuse_names_its_fault() {
    let mut flipped = PNG.to_vec();
    flipped[PNG.len() - 20] ^= 1;
    assert!(problem(image("image/png", &flipped)).contains("corrupt"));
    assert!(problem(image("image/png", include_bytes!("../fixtures/wide.png"))).contains("8001x1"));
    assert!(problem(image("image/png", &[PNG, &vec![0; MAX_IMAGE_BYTES]].concat())).contains("over the limit"));
    assert!(problem(Image { media_type: "image/png".into(), data: "data:,x".into() }.into()).contains("base64"));
    let pdf =
        |text: &str| Document { media_type: "application/pdf".into(), data: BASE64_STANDARD.encode(text), name: None };
    assert!(problem(pdf(&PDF[..30]).into()).contains("cut short"));
    assert!(problem(pdf(&PDF.replace("/Root", "/Encrypt 2 0 R/Root")).into()).contains("encrypted"));
    assert!(problem(pdf("hello").into()).contains("not a PDF"));
}

#[test]
fn an_attachment_becomes_the_block_that_its_content_calls_for() {
    let project = Project::new();
    let load = |bytes: &[u8]| {
        project.put("../f", bytes);
        media::load(&File { path: "../f".into() }, &project.root)
    };
    for form in saved_forms("GIF89a is\na format\n") {
        assert_eq!(load(&form).unwrap(), text_block("<file path=\"../f\">\nGIF89a is\na format\n</file>"));
    }
    assert_eq!(load(PNG).unwrap(), image("image/png", PNG));
    assert!(matches!(load(PDF.as_bytes()).unwrap(), Block::Document(pdf) if pdf.name.as_deref() == Some("f")));
    assert!(load(b"PK\x03\x04\0").unwrap_err().message.contains("not text"));
    assert!(media::load(&File { path: "missing".into() }, &project.root).unwrap_err().message.contains("missing"));
}
