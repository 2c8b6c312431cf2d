import { changesBetween } from './changes.ts';

addEventListener('message', ({ data }: MessageEvent<[string, string]>) => postMessage(changesBetween(...data)));
