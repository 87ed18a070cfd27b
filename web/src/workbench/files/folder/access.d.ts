// What Chromium adds to the File System API, which TypeScript does not know of.

interface Window {
  showDirectoryPicker?: (options: { id: string; mode: "readwrite" }) => Promise<FileSystemDirectoryHandle>;
  FileSystemObserver?: new (hear: (records: FileSystemChangeRecord[]) => void) => FileSystemObserver;
}

interface FileSystemHandle {
  queryPermission(wanted: { mode: "readwrite" }): Promise<PermissionState>;
  requestPermission(wanted: { mode: "readwrite" }): Promise<PermissionState>;
}

interface FileSystemCreateWritableOptions {
  mode?: "exclusive" | "siloed";
}

interface FileSystemObserver {
  observe(folder: FileSystemDirectoryHandle, options: { recursive: boolean }): Promise<void>;
  disconnect(): void;
}

interface FileSystemChangeRecord {
  type: "appeared" | "disappeared" | "errored" | "modified" | "moved" | "unknown";
  relativePathComponents: string[];
  relativePathMovedFrom?: string[] | null;
}
