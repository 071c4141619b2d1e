import interRanges from "@fontsource-variable/inter/unicode.json";

const monoFiles = import.meta.glob<string>("./fonts/*.woff2", { eager: true, import: "default" });
const interFiles = import.meta.glob<string>("/node_modules/@fontsource-variable/inter/files/*-wght-normal.woff2", {
  eager: true,
  import: "default",
});

function face(family: string, url: string | undefined, descriptors: FontFaceDescriptors): FontFace {
  const added = new FontFace(family, `url("${url}")`, descriptors);
  document.fonts.add(added);
  return added;
}

export async function loadFonts(): Promise<void> {
  for (const [script, unicodeRange] of Object.entries(interRanges)) {
    const url = interFiles[`/node_modules/@fontsource-variable/inter/files/inter-${script}-wght-normal.woff2`];
    face("Inter Variable", url, { unicodeRange, weight: "100 900", display: "swap" });
  }
  const mono = (name: string, descriptors: FontFaceDescriptors) =>
    face("JetBrains Mono", monoFiles[`./fonts/JetBrainsMono-${name}.woff2`], descriptors);
  const symbols = (name: string, unicodeRange: string) =>
    face("Heed Symbols", monoFiles[`./fonts/NotoSans${name}-subset.woff2`], { unicodeRange });
  const faces = [
    mono("Regular", {}),
    mono("Bold", { weight: "700" }),
    mono("Italic", { style: "italic" }),
    mono("BoldItalic", { weight: "700", style: "italic" }),
    symbols("Symbols", "U+2387, U+23BE-23CC"),
    symbols("Symbols2", "U+23F4-23FA, U+2B1D-2B1E"),
    symbols("Math", "U+29C9"),
  ];
  await Promise.allSettled(faces.map((each) => each.load()));
}
