use super::*;

#[test]
fn a_decision_on_a_symbol_governs_the_sections_that_use_it_until_it_is_superseded() {
    let kit = Kit::new(&[]);
    let first =
        kit.ask("write_decision", json!({ "title": "Show text", "governs": "Client.send" }))["decision"]["id"].clone();
    let titles =
        |target: &str, list: &str| rows(&kit.ask("decisions_for", json!({ "target_id": target }))[list], &["title"]);
    assert_eq!(titles("README.md#sending", "decisions"), ["Show text"]);
    assert_eq!(titles("README.md#options", "decisions"), [""; 0]);

    kit.ask("write_decision", json!({ "title": "Show bytes", "governs": ["README.md#kit"], "supersedes": first }));
    assert_eq!(titles("README.md#sending", "decisions"), ["Show bytes"]);
    assert_eq!(titles("README.md#sending", "superseded"), ["Show text"]);
    let cite = json!({ "files": [], "section_ids": ["README.md#sending"], "verdict": "governed", "reason": "So.", "decision_id": first });
    assert!(kit.try_ask("record_verdict", cite).unwrap_err().message.contains("no longer in force"));
}

#[test]
fn a_verdict_lapses_when_its_section_is_edited() {
    let (kit, edit) = (Kit::new(&[]), ("src/pad.ts", "export const pad = (text: string) => text;\n"));
    kit.ask(
        "record_verdict",
        json!({ "files": sent(&[edit]), "section_ids": "README.md#sending", "verdict": "ok", "reason": "Same." }),
    );
    let verdict = |files: &[(&str, &str)]| kit.check(files)["impact"]["sections"][0]["verdict"].clone();
    assert_eq!(verdict(&[edit]), json!({ "verdict": "ok", "reason": "Same." }));
    assert_eq!(verdict(&[edit, ("README.md", &README.replace("'hi'", "'ho'"))]), Value::Null);
}
