// is only available in
import MetricKit

func make() -> MetricManager { MetricManager() }
