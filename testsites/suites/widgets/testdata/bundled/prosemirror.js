import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';

const doc = schema.node('doc', null, schema.node('paragraph', null, [schema.text('Open '), schema.text('daily', [schema.mark('strong')])]));
const view = new EditorView(document.getElementById('app'), { state: EditorState.create({ doc }), attributes: { 'aria-label': 'Body' } });
document.forms[0].onformdata = ({ formData }) => formData.set('body', String(view.state.doc));
