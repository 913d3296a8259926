import HangarAnalysis
import HangarModel

extension Query {
    /// Reads the paths as one recording, and hands it to `analyse` with the means to name it.
    package func trace<Result>(
        progress: @escaping TraceIntake.Progress = { _ in }, _ analyse: (Recording, SiteTable) -> Result
    )
        throws -> (result: Result, inputs: Inputs)
    {
        try naming { names in
            let table = siteTable(names)
            var (recording, inputs): (Recording, Inputs) = TraceIntake.read(paths, progress: progress)
            recording.nameChanges(table: table)
            return (analyse(recording, table), inputs)
        }
    }

    /// The causes in a recording that pass the filter.
    package func fold(_ recording: Recording, table: SiteTable) -> Fold {
        let fold: Fold = Fold(table: table)
        fold.add(recording, filter: filter)
        return fold
    }
}
