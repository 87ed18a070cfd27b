// A database of the browser's, which it may close at any time.

const VERSION = 1;

function finished<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = (): void => resolve(request.result);
    request.onerror = (): void => reject(request.error);
  });
}

export class Database {
  /** Hears that the connection has gone, and so perhaps all that was stored. */
  onLost = (): void => {};
  private connection: Promise<IDBDatabase> | null = null;

  /** `setUp` makes the stores of a database that is new. */
  constructor(
    private readonly name: string,
    private readonly setUp: (database: IDBDatabase) => void,
  ) {}

  /** What a newer workbench has stored is refused, and left alone. */
  connect(): Promise<IDBDatabase> {
    this.connection ??= this.open().catch((reason: unknown) => {
      this.connection = null;
      throw reason;
    });
    return this.connection;
  }

  /** Ends when all that `work` began has been done. A connection that has been closed is opened again. */
  async transact<Result>(mode: IDBTransactionMode, work: (transaction: IDBTransaction) => Result): Promise<Result> {
    const begin = (database: IDBDatabase): IDBTransaction => database.transaction([...database.objectStoreNames], mode);
    const connection = this.connect();
    const database = await connection;
    let transaction: IDBTransaction;
    try {
      transaction = begin(database);
    } catch {
      if (this.connection === connection) this.lose(database);
      transaction = begin(await this.connect());
    }
    return new Promise((resolve, reject) => {
      transaction.onabort = (): void => reject(transaction.error);
      const result = work(transaction);
      transaction.oncomplete = (): void => resolve(result);
    });
  }

  private async open(): Promise<IDBDatabase> {
    const request = indexedDB.open(this.name, VERSION);
    request.onupgradeneeded = (): void => this.setUp(request.result);
    const database = await finished(request);
    database.onclose = database.onversionchange = (): void => this.lose(database);
    return database;
  }

  private lose(database: IDBDatabase): void {
    database.onclose = database.onversionchange = null;
    database.close();
    this.connection = null;
    this.onLost();
  }
}
