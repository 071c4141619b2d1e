import { lazy } from "../../ui/lazy";

export const loadViewer = lazy(() => import("./viewer/Viewer"));
