// Starts `ringtail lsp` for Scheme files, and `ringtail dap` for each debugging session.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {{command: string, libraryPath: string[]}} */
function settings() {
  const section = vscode.workspace.getConfiguration("ringtail");
  return {
    command: section.get("command", "ringtail"),
    libraryPath: section.get("libraryPath", []),
  };
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

/**
 * @param {vscode.FileSystemWatcher} fileEvents
 * @returns {Promise<void>}
 */
async function startServer(fileEvents) {
  await deactivate();
  const { command, libraryPath } = settings();
  client = new LanguageClient(
    "ringtail",
    "Ringtail",
    { command, args: ["lsp"] },
    {
      documentSelector: [{ language: "scheme" }],
      initializationOptions: { libraryPath },
      synchronize: { fileEvents },
    },
  );
  await client.start();
}

/**
 * With no launch.json, the configuration is empty, and the program is the open file.
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {Partial<vscode.DebugConfiguration>} given
 * @returns {vscode.DebugConfiguration}
 */
function resolveDebugConfiguration(folder, given) {
  return {
    program: "${file}",
    cwd: folder?.uri.fsPath,
    libraryPath: settings().libraryPath,
    ...given,
    type: "ringtail",
    request: given.request ?? "launch",
    name: given.name ?? "This file",
  };
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {void}
 */
function activate(context) {
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{scm,sld,sls,sps,ss}");
  context.subscriptions.push(
    watcher,
    vscode.debug.registerDebugConfigurationProvider("ringtail", { resolveDebugConfiguration }),
    vscode.debug.registerDebugAdapterDescriptorFactory("ringtail", {
      createDebugAdapterDescriptor: () =>
        new vscode.DebugAdapterExecutable(settings().command, ["dap"]),
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("ringtail")) startServer(watcher);
    }),
  );
  startServer(watcher);
}

module.exports = { activate, deactivate };
