//! Tables for spreadsheets, in which no cell is a live formula.

fn inert(text: &str) -> String {
    let is_live = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r', '\n']);
    if is_live { format!("'{text}") } else { text.into() }
}

pub fn write(rows: &[Vec<String>]) -> String {
    let mut writer = ::csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell))).expect("the rows have one length");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
}
