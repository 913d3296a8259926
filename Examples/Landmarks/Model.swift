import Foundation

/// The app's parts, each broken, fixed or left out.
@MainActor struct Model {
    let details: (any Details)?
    let favorites: (any Favorites)?
    let location: (any Location)?
    let ratings: Ratings?
    let thumbnails: (any Thumbnails)?
    let search: NearbySearch?
    let draft: Draft?

    init(_ options: Options) throws {
        try FileManager.default.createDirectory(atPath: options.folder, withIntermediateDirectories: true)
        let files = GeneratedFiles(folder: options.folder)
        details = options.isFixed(.formatter).map { $0 ? CachedStrings() as any Details : FreshFormatters() }
        favorites = options.isFixed(.favorites).map { $0 ? FavoritePerRow() as any Favorites : SharedFavorites() }
        location = options.isFixed(.location).map { $0 ? NearestOnly() as any Location : SharedPosition() }
        ratings = options.isFixed(.file).map { Ratings(file: files.reviews, isFixed: $0) }
        thumbnails = options.isFixed(.thumbnails).map {
            $0 ? DeliveredThumbnails(files: files) as any Thumbnails : BlockingThumbnails(files: files)
        }
        search = options.isFixed(.search).map(NearbySearch.init)
        draft = try options.isFixed(.draft).map {
            try Draft(file: URL(filePath: "\(options.folder)/draft.json"), isFixed: $0)
        }
        if ratings != nil { try files.makeReviews() }
        if thumbnails != nil { try files.makePhotos() }
    }
}
