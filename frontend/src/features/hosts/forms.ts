import "./forms.css";

export { FolderForm } from "./FolderForm";
export { SetupForm } from "./SetupForm";
