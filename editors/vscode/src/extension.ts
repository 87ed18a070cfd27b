import { commands, window, workspace } from "vscode";
import { type ExecuteCommandSignature, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

/** The protocol has no way to ask for text, so a lens names the parameters that its table needs. */
async function askForArguments(command: string, given: unknown[], next: ExecuteCommandSignature): Promise<unknown> {
  const [file, table, , needed] = given;
  if (!Array.isArray(needed) || needed.length === 0) return next(command, given);
  const prompt = `${table}(${needed.join(", ")}). Text goes in quotes, as in 22, "swamp".`;
  const typed = await window.showInputBox({ prompt, placeHolder: needed.join(", ") });
  return typed === undefined ? undefined : next(command, [file, table, typed]);
}

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("tablescript").get("path", "tablescript");
  const documentSelector = ["tablescript", "markdown"].flatMap((language) =>
    ["file", "untitled"].map((scheme) => ({ language, scheme })),
  );
  client = new LanguageClient(
    "tablescript",
    { command, args: ["lsp"] },
    {
      documentSelector,
      middleware: { executeCommand: askForArguments },
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  client.start().catch(async () => {
    const advice = `\`${command} lsp\` did not start. Install tablescript, or say where it is.`;
    if (await window.showErrorMessage(advice, "Open the setting"))
      await commands.executeCommand("workbench.action.openSettings", "tablescript.path");
  });
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
