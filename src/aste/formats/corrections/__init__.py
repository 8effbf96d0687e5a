"""Labels that people check in another tool: a spreadsheet, Label Studio or doccano."""
