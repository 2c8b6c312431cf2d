/** The address has been printed too, so a machine without a browser loses nothing. */
export async function openInBrowser(url: string): Promise<void> {
  const { default: open } = await import('open');
  const browser = await open(url).catch(() => undefined);
  browser?.on('error', () => {});
}
