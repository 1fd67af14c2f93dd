"""A gazetteer: China's provinces, prefectures and counties, the world's countries and its larger cities.

>>> place = locate("云南景谷发生6.6级地震")
>>> place.full_name, place.province.short, place.precision
('云南省普洱市景谷傣族彝族自治县', '云南', 'county')
"""

from houfeng.text.places.gazetteer import DATA, Place, all_places
from houfeng.text.places.mentions import Mention, find_places
from houfeng.text.places.queries import lookup
from houfeng.text.places.scene import locate

__all__ = ["DATA", "Mention", "Place", "all_places", "find_places", "locate", "lookup"]
