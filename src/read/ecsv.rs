//! The units in the YAML header of Astropy's ECSV.

use yaml_rust2::parser::{Event, Parser};

use super::Attempt;
use super::layout::Layout;

/// Gives each column the `unit` of its entry under `datatype`.
pub(super) fn apply<'a>(lines: impl Iterator<Item = &'a str>, layout: &mut Layout) -> Attempt<()> {
    let yaml = lines.filter(|line| !line.starts_with("##")).filter_map(|line| line.strip_prefix("# "));
    let mut yaml =
        yaml.skip_while(|line| !line.starts_with("datatype:")).skip(1).take_while(|line| line.starts_with(['-', ' ']));
    let yaml = yaml.by_ref().collect::<Vec<_>>().join("\n");
    // Events, unlike a loaded document, cannot be blown up by aliases.
    let mut parser = Parser::new_from_str(&yaml);
    let (mut depth, mut key, mut units) = (0, None, Vec::new());
    loop {
        match parser.next_token().map_err(|cause| format!("its ECSV header is not valid YAML: {cause}"))?.0 {
            Event::StreamEnd => break,
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                (depth, key) = (depth + 1, None);
                units.extend((depth == 2).then(String::new));
            }
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Alias(_) => key = None,
            Event::Scalar(text, ..) if depth == 2 => match (key.take(), units.last_mut()) {
                (None, _) => key = Some(text),
                (Some(key), Some(unit)) if key == "unit" => *unit = text,
                _ => {}
            },
            _ => {}
        }
    }
    if units.len() != layout.headers.len() {
        return Err(format!(
            "its ECSV header lists {} columns, but the table has {}",
            units.len(),
            layout.headers.len()
        ));
    }
    layout.units = units;
    layout.description.push("units from the ECSV header".into());
    Ok(())
}
