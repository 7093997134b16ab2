import * as monaco from 'monaco-editor/editor/editor.api';

// A site that bundles Monaco may keep it to itself.
const isGlobal = !location.search.includes('private');
if (isGlobal) window.monaco = monaco;
const form = document.forms[0];
const create = (id, ariaLabel) =>
  monaco.editor.create(document.getElementById(id), { value: 'old', ariaLabel, editContext: !location.search.includes('textarea') });
const source = create('source', 'Source');
source.onDidChangeModelContent(() => (form.source.value = source.getValue()));
const script = create('script', 'Script');
create('closed', 'Script');
form.onformdata = ({ formData }) => formData.set('script', script.getValue());
