//! Reading files, declaring what they define, and following their imports.

use super::{Global, Imports, Module, ModuleId, Namespace, Origin, Program, TopStatement, library};
use crate::diagnostic::{Diagnostic, excerpt, quoted_list};
use crate::document::{self, CodeBlock};
use crate::source::{self, SourceFile};
use crate::syntax::ast::{Ident, Statement};
use crate::syntax::{self, Input};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

/// Supplies the files that scripts import.
pub trait Loader {
    /// The bytes of the file at `path`.
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>>;

    /// A path that is the same for every spelling of one file, so that it is loaded once.
    fn identify(&mut self, path: &Path) -> PathBuf {
        let mut plain = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
                _ => plain.push(part),
            }
        }
        plain
    }
}

/// A [`Loader`] that reads from the disk.
#[derive(Clone, Copy, Debug, Default)]
pub struct FileLoader;

impl Loader for FileLoader {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let file = std::fs::File::open(path)?;
        let limit = source::MAX_FILE_BYTES as u64 + 1;
        let mut bytes: Vec<u8> = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identify(&mut self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    /// Only its definitions and tables are wanted, so untagged blocks that are not code can be passed over.
    Definitions,
}

pub struct Import {
    pub prefix: Option<Ident>,
    pub path: Ident,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Program {
    pub fn add_source(&mut self, name: &str, text: String) -> Result<Rc<SourceFile>, Diagnostic> {
        self.sources
            .add(name, text)
            .ok_or_else(|| Diagnostic::limit("the files read would pass the limit of 4 GiB in all"))
    }

    /// Loads a file, unless it is loaded already. Faults inside it go to `problems`.
    pub fn load(&mut self, path: &Path, purpose: Purpose) -> Result<ModuleId, Diagnostic> {
        let name = path.display().to_string();
        let unreadable = |why: &str| -> Diagnostic {
            Diagnostic::error(format!("cannot read `{name}`: {why}")).code("file")
        };
        let loader = self.loader.as_mut().ok_or_else(|| unreadable("imports are not allowed here"))?;
        let identity = loader.identify(path);
        if let Some(&loaded) = self.by_path.get(&identity) {
            return Ok(loaded);
        }
        let bytes = loader.read(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => unreadable("there is no such file"),
            io::ErrorKind::IsADirectory => unreadable("it is a folder"),
            _ => unreadable(&error.to_string()),
        })?;
        let module =
            self.load_text(path, source::decode(&bytes).map_err(|why| unreadable(&why))?, purpose)?;
        self.modules[module.0].path = Some(path.to_owned());
        self.by_path.insert(identity, module);
        Ok(module)
    }

    /// Loads text as though it were the file at `path`, whose extension says how to read it.
    pub fn load_text(&mut self, path: &Path, text: String, purpose: Purpose) -> Result<ModuleId, Diagnostic> {
        let file = self.add_source(&path.display().to_string(), text)?;
        let id = ModuleId(self.modules.len());
        self.modules.push(Module { file: Some(file.clone()), ..Module::default() });
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let (code, tables) = match extension(path).as_str() {
            "md" | "markdown" => (self.literate(&file, purpose), document::markdown_tables(&file, &stem)),
            "csv" | "tsv" if purpose == Purpose::Run => (Err(no_code(&file)), Vec::new()),
            "csv" | "tsv" => (Ok(Vec::new()), vec![document::spreadsheet_table(&file, &stem)?]),
            _ => (self.parse(Input::plain(&file.text, file.base())), Vec::new()),
        };
        match code {
            Ok(statements) => self.declare(id, statements),
            Err(error) => self.problems.push(error),
        }
        self.declare_printed(id, tables);
        Ok(id)
    }

    fn parse(&mut self, input: Input<'_>) -> Result<Vec<Statement>, Diagnostic> {
        syntax::parse(input).or_else(|first| match self.lint.then(|| syntax::parse_what_can_be(input)) {
            Some((statements, errors)) if !errors.is_empty() => {
                self.problems.extend(errors);
                Ok(statements)
            }
            _ => Err(first),
        })
    }

    fn literate(&mut self, file: &SourceFile, purpose: Purpose) -> Result<Vec<Statement>, Diagnostic> {
        let code = document::tangle(file)?;
        if code.blocks.is_empty() {
            return if purpose == Purpose::Run { Err(no_code(file)) } else { Ok(Vec::new()) };
        }
        let block_ends: Vec<usize> = code.blocks.iter().map(|block| block.bytes.end).collect();
        let input = Input { text: &code.text, base: file.base(), block_ends: &block_ends };
        let error = match syntax::parse(input) {
            Err(error) if purpose == Purpose::Definitions => error,
            parsed => return parsed,
        };
        // A block that only prints has nothing to offer a roll, but its faults matter to `check`.
        let marks: Vec<&str> =
            [":>", ":=", "uses \""].into_iter().chain(self.lint.then_some("print(")).collect();
        let is_code = |block: &CodeBlock| -> bool {
            block.tagged || marks.iter().any(|mark| code.text[block.bytes.clone()].contains(mark))
        };
        let mut text = code.text.clone();
        for block in code.blocks.iter().filter(|block| !is_code(block)) {
            text.replace_range(block.bytes.clone(), &" ".repeat(block.bytes.len()));
        }
        let statements = self.parse(Input { text: &text, ..input })?;
        if code.blocks.iter().all(is_code) {
            return Ok(statements);
        }
        let message = format!(
            "`{}` has a block with no tag that is not tablescript, so such blocks were passed over",
            file.name
        );
        let warning = Diagnostic::warning("not-code", message)
            .at(error.span)
            .note(format!("as code: {}", error.message));
        self.problems.push(warning.hint("tag a block that is not code, as in ```text"));
        Ok(statements)
    }

    fn declare(&mut self, module: ModuleId, statements: Vec<Statement>) {
        self.problems.extend(super::block::slips(&statements));
        let mut imports: Vec<Import> = Vec::new();
        for statement in statements {
            let statement = match statement {
                Statement::Import { prefix, path } => {
                    imports.push(Import { prefix, path });
                    continue;
                }
                Statement::Expr(expr) => TopStatement::Expr(Rc::new(expr)),
                Statement::Define(name, expr) => {
                    let id = self.add_global(Global::new(
                        name.name.clone(),
                        name.span,
                        module,
                        Origin::Code(Rc::new(expr)),
                    ));
                    self.modules[module.0].names.insert(name.name, [id].into());
                    self.modules[module.0].globals.push(id);
                    TopStatement::Define(id)
                }
            };
            self.modules[module.0].statements.push(statement);
        }
        self.unlinked.push((module, imports));
    }

    /// Loads what the declared modules import, in a loop because a chain of imports may be long.
    pub(super) fn link(&mut self) {
        while let Some((module, wanted)) = self.unlinked.pop() {
            let mut imports = std::mem::take(&mut self.modules[module.0].imports);
            for import in &wanted {
                self.import(module, import, &mut imports);
            }
            self.modules[module.0].imports = imports;
        }
    }

    pub(super) fn import(&mut self, from: ModuleId, import: &Import, imports: &mut Imports) {
        match (self.namespace(from, &import.path.name), &import.prefix) {
            (Err(error), _) => self.problems.push(error.at(import.path.span)),
            (Ok(namespace), Some(prefix)) => imports.prefixes.push((prefix.name.clone(), namespace)),
            (Ok(Namespace::File(module)), None) if !imports.uses.contains(&module) => {
                imports.uses.push(module)
            }
            (Ok(_), None) => {}
        }
    }

    fn namespace(&mut self, from: ModuleId, path: &str) -> Result<Namespace, Diagnostic> {
        if let Some((_, address)) = path.split_once("://") {
            let name =
                address.strip_prefix("www.dallycot.net/ns/").and_then(|rest| rest.strip_suffix("/1.0#"));
            return name.and_then(library::namespace).map(Namespace::Library).ok_or_else(|| {
                Diagnostic::error(format!(
                    "`{}` is not a built-in library, and nothing is ever fetched",
                    excerpt(path)
                ))
                .hint("save the file beside this one, and give its name")
                .note(format!("the built-in libraries are {}", quoted_list(library::NAMESPACES)))
            });
        }
        if !matches!(extension(Path::new(path)).as_str(), "tbl" | "dct" | "md" | "markdown" | "csv" | "tsv") {
            let hint = match library::namespace(path) {
                Some(_) => "the library needs no import, so leave this line out".to_owned(),
                None => format!("give the file's whole name, such as `{}.tbl`", excerpt(path)),
            };
            return Err(Diagnostic::error(
                "only `.tbl`, `.dct`, `.md`, `.csv` and `.tsv` files can be imported",
            )
            .hint(hint));
        }
        let importer = self.module(from).file.as_ref().map_or("", |file| &file.name);
        let path = Path::new(importer).parent().unwrap_or(Path::new("")).join(path);
        self.load(&path, Purpose::Definitions).map(Namespace::File)
    }
}

fn no_code(file: &SourceFile) -> Diagnostic {
    Diagnostic::error(format!("`{}` has no code to run", file.name))
        .hint(format!("to roll its tables, use `tablescript roll {}`", file.name))
        .note("code goes in a Markdown fence that has no tag or is tagged `tablescript`")
}
