import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

// The system's Chromium, unless CHROMIUM names another.
const executablePath =
  process.env.CHROMIUM ?? execSync("command -v chromium || command -v chromium-browser").toString().trim();

export default defineConfig({
  testDir: "tests",
  workers: 1,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: { launchOptions: { executablePath }, viewport: { width: 1400, height: 900 } },
});
