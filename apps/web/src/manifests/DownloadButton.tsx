import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { useState } from 'react';
import { api } from '../data/api.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { ErrorNotice, Notice } from '../ui/Notice.tsx';

function save(name: string, text: string) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([text], { type: 'application/yaml' }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function DownloadButton({ cluster, addon }: { cluster: string; addon: string }) {
  const [asking, setAsking] = useState(false);
  const file = `${addon}.yaml`;
  const download = useMutation({
    // The text is not returned, so that its secrets stay in no cache.
    mutationFn: async () => save(file, (await api('exportManifests', { cluster, addon }, {})).yaml),
    onSuccess: () => setAsking(false),
  });
  return (
    <>
      <Button icon={Download} onClick={() => setAsking(true)}>
        Download {addon}
      </Button>
      {asking && (
        <Dialog title={`Download the manifests of ${addon}`} onClose={() => setAsking(false)}>
          <div className="flex flex-col gap-3">
            <Notice tone="warn">
              Unlike this page, the file holds any secret values in the clear. Keep it out of version control.
            </Notice>
            <ErrorNotice title="Could not download" error={download.error} />
            <Button variant="primary" busy={download.isPending} onClick={() => download.mutate()} className="self-end">
              Save {file}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
