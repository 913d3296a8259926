import HangarModel

extension BundleFiles {
    /// Every run that could be read, oldest first, and notes on what could not.
    package func runs() -> (recordings: [Recording], notes: Inputs) {
        var notes = Inputs()
        let numbers = names(in: "corespace").compactMap { $0.hasPrefix("run") ? Int($0.dropFirst(3)) : nil }.sorted()
        guard !numbers.isEmpty else {
            notes.rejected = [
                Inputs.Note(path: path, reason: "is an Instruments bundle with no run in its corespace folder")
            ]
            return ([], notes)
        }
        var form: Archived?
        do { form = try archive("form.template") } catch {
            notes.warnings = [Inputs.Note(path: path, reason: "\(error), so its stacks have no images or names")]
        }
        var recordings: [Recording] = []
        for number in numbers {
            let note: (String) -> Inputs.Note = {
                Inputs.Note(path: path + (numbers.count > 1 ? ", run \(number)," : ""), reason: $0)
            }
            do {
                var run = try BundleRun(number, of: self, form: form)
                if var recording = run.read() {
                    recording.setup.run = number
                    recordings.append(recording)
                }
                notes.warnings += run.warnings.map(note)
                notes.rejected += Set(run.refusals).sorted().map(note)
            } catch {
                notes.rejected.append(note("\(error)"))
            }
        }
        return (recordings, notes)
    }
}
