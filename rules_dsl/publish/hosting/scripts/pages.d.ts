/** The addresses of the worker's pages, from its scope. A build writes this line above its code. */
declare const PAGES: string[];
